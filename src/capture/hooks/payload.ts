import * as z from "zod/mini";
import { parseJson } from "../../json.ts";

// A field that agents leave out, or may one day reshape, and that capture can do without.
const optionalText = z.catch(z.optional(z.string()), undefined);

const payloadSchema = z.object({
  hook_event_name: z.string(),
  session_id: z.string().check(z.minLength(1)),
  transcript_path: optionalText,
  /** Set when the event is a sub-agent's. */
  agent_id: optionalText,
  turn_id: optionalText,
  prompt_id: optionalText,
  model: optionalText,
  source: optionalText,
  prompt: optionalText,
  tool_input: z.catch(z.object({ command: optionalText }), { command: undefined }),
  tool_response: z.optional(z.unknown()),
});

/** What an agent tells a hook. */
export type Payload = z.infer<typeof payloadSchema>;

export function parsePayload(input: Uint8Array): Payload {
  return parseJson(payloadSchema, input, "the hook's input");
}
