import { equal, ok } from "node:assert/strict";
import { fuzz } from "../../tests/support/fuzz.ts";
import { opening, turn } from "../../tests/support/transcripts.ts";
import { encode } from "../bytes.ts";
import { AGENTS } from "./adapter.ts";
import { cursorSchema } from "./cursor.ts";
import { readTranscript } from "./read.ts";
import { markResumed } from "./resumed.ts";
import { viewEvent } from "./view.ts";

const strictText = new TextDecoder("utf-8", { fatal: true });

function samples(): Uint8Array[] {
  return [...AGENTS, "plain" as const].flatMap((format) => {
    const lines = opening(format) + turn(format, 1, { output: markResumed("Old") });
    const records = lines.trim().split("\n").map((line) => JSON.parse(line));
    return [lines, JSON.stringify({ messages: records }, null, 1)].map(encode);
  });
}

fuzz("transcripts", samples, (input) => {
  const reading = readTranscript(input, { warn() {} });
  for (const { id, line } of reading.events) {
    ok(!line.includes(0x0a));
    equal(viewEvent(JSON.parse(strictText.decode(line))).id, id);
  }
  cursorSchema.parse(JSON.parse(JSON.stringify(reading.cursor())));
});
