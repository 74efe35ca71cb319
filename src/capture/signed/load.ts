import type { Capture } from "../conversation.ts";
import type { Push } from "./carry.ts";

/** What hooks do to signed sessions. It is loaded only in a clone that has a key. */
export async function signed(
  { config }: Capture,
): Promise<typeof import("./sessions.ts") | undefined> {
  return config.key === null ? undefined : await import("./sessions.ts");
}

/** In a clone that has a key, sends ahead the sessions that a push will need. */
export async function beforePush(capture: Capture, push: Push): Promise<void> {
  if (capture.config.key !== null) await (await import("./carry.ts")).carry(capture, push);
}
