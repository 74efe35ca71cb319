// Just enough of the Anthropic, OpenAI and Gemini APIs for their own clients to run a turn.
import { type Call, type Model, TOKENS } from "./script.ts";

/** The answer to a client's request. */
export function answer(path: string, body: string, model: Model): Response {
  const offers = (tool: string) => body.includes(`"name":"${tool}"`);
  if (/count_?tokens$/i.test(path)) {
    return Response.json({ input_tokens: TOKENS.fresh, totalTokens: TOKENS.fresh });
  }
  if (path.endsWith("/messages")) return anthropic(model, offers, body.includes('"stream":true'));
  if (path.endsWith("/responses")) return openai(model, offers);
  if (/generateContent$/i.test(path)) return gemini(model, offers, path.includes(":stream"));
  return Response.json({ error: { message: `no such route: ${path}` } }, { status: 404 });
}

type Offers = (tool: string) => boolean;

function newId(prefix: string): string {
  return prefix + crypto.getRandomValues(new Uint8Array(12)).toHex();
}

function eventStream(events: Record<string, unknown>[]): Response {
  const frames = events.map((event) =>
    `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`
  );
  return new Response(frames.join(""), { headers: { "content-type": "text/event-stream" } });
}

function shellNamed(name: string, offers: Offers): ((command: string) => Call) | undefined {
  return offers(name) ? (command) => ({ name, args: { command } }) : undefined;
}

function anthropic(model: Model, offers: Offers, streams: boolean): Response {
  const { text, call } = model(shellNamed("Bash", offers));
  const usage = {
    input_tokens: TOKENS.fresh,
    cache_read_input_tokens: TOKENS.cached,
    output_tokens: TOKENS.output,
  };
  const message = { id: newId("msg_"), type: "message", role: "assistant", model: "mock", usage };
  const end = { stop_reason: call ? "tool_use" : "end_turn" };
  if (!streams) return Response.json({ ...message, ...end, content: [{ type: "text", text }] });
  const block = (index: number, content_block: object, delta: object) => [
    { type: "content_block_start", index, content_block },
    { type: "content_block_delta", index, delta },
    { type: "content_block_stop", index },
  ];
  return eventStream([
    { type: "message_start", message: { ...message, content: [] } },
    ...block(0, { type: "text", text: "" }, { type: "text_delta", text }),
    ...call
      ? block(1, { type: "tool_use", id: newId("toolu_"), name: call.name, input: {} }, {
        type: "input_json_delta",
        partial_json: JSON.stringify(call.args),
      })
      : [],
    { type: "message_delta", delta: end, usage },
    { type: "message_stop" },
  ]);
}

function openai(model: Model, offers: Offers): Response {
  const shellCall = (cmd: string): Call => {
    const args = JSON.stringify({ cmd, yield_time_ms: 30_000 });
    return { name: "exec", source: `text((await tools.exec_command(${args})).output);` };
  };
  const { text, call } = model(offers("exec") ? shellCall : undefined);
  const output: object[] = [{
    type: "message",
    id: newId("msg_"),
    role: "assistant",
    phase: call ? "commentary" : "final_answer",
    content: [{ type: "output_text", text, annotations: [] }],
  }];
  if (call) {
    const { args, source, ...names } = call;
    const form = source
      ? { type: "custom_tool_call", id: newId("ctc_"), input: source }
      : { type: "function_call", id: newId("fc_"), arguments: JSON.stringify(args) };
    output.push({ ...names, ...form, call_id: newId("call_") });
  }
  const input = TOKENS.fresh + TOKENS.cached;
  const usage = {
    input_tokens: input,
    input_tokens_details: { cached_tokens: TOKENS.cached },
    output_tokens: TOKENS.output,
    total_tokens: input + TOKENS.output,
  };
  const id = newId("resp_");
  return eventStream([
    { type: "response.created", response: { id } },
    ...output.flatMap((item, output_index) =>
      ["added", "done"].map((stage) => ({
        type: `response.output_item.${stage}`,
        output_index,
        item,
      }))
    ),
    { type: "response.completed", response: { id, status: "completed", output, usage } },
  ]);
}

function gemini(model: Model, offers: Offers, streams: boolean): Response {
  const { text, call } = model(shellNamed("run_shell_command", offers));
  const parts = call ? [{ text }, { functionCall: call }] : [{ text }];
  const response = {
    candidates: [{ index: 0, content: { role: "model", parts }, finishReason: "STOP" }],
    usageMetadata: {
      promptTokenCount: TOKENS.fresh + TOKENS.cached,
      cachedContentTokenCount: TOKENS.cached,
      candidatesTokenCount: TOKENS.output,
      totalTokenCount: TOKENS.fresh + TOKENS.cached + TOKENS.output,
    },
  };
  return streams ? eventStream([response]) : Response.json(response);
}
