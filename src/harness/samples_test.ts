// Transcripts that the real programs wrote.
import { deepEqual, equal, ok } from "node:assert/strict";
import { shared } from "../../tests/support/tools.ts";
import { decode } from "../bytes.ts";
import { readTranscript } from "./read.ts";
import { viewEvent } from "./view.ts";

const samples = shared("harnesses/samples");

/** One letter an item: a prompt, a reply, a call, its output, a summary, a note. */
const LETTERS = { prompt: "P", reply: "R", call: "C", result: "O", summary: "S", note: "N" };
const TURN = "PRCOR";

const EXPECTED: [file: string, shape: string, responses: number][] = [
  ["claude/two-turns", TURN.repeat(2), 4],
  ["claude/resumed", TURN.repeat(2), 4],
  ["claude/compacted", `${TURN.repeat(2)}SNN${TURN}`, 6],
  ["claude/forked", `SRNN${TURN}PR`, 1],
  ["claude/minimal-resumable", "PR", 0],
  ["codex/two-turns", TURN.repeat(2), 4],
  ["codex/compacted", `${TURN.repeat(2)}RPR`, 6],
  ["codex/forked", "PR", 1],
  ["codex/legacy-format", "PRPR", 1],
  ["codex/apply-patch", TURN, 2],
  ["codex/function-call-sandbox-denied", TURN, 2],
  ["codex/subagent/rollout-2027-01-02T10-34-45-01a2d5f7-5215-7572-a6d0-c6d17bffb8a3", "NR", 1],
  ["gemini/two-turns", TURN.repeat(2), 4],
  ["gemini/resumed", TURN.repeat(2), 4],
  ["gemini/compacted", `${TURN.repeat(3)}S${TURN}`, 8],
  ["gemini/minimal-resumable", "PR", 0],
];

for (const [file, shape, responses] of EXPECTED) {
  Deno.test({
    name: `the sample ${file} reads as ${shape}`,
    ignore: !samples,
    fn() {
      const warnings: string[] = [];
      const reading = readTranscript(`${samples}/${file}.jsonl`, { warn: (w) => warnings.push(w) });
      const lines = Array.from(reading.events, ({ line }) => decode(line));
      const letters = lines.map((line) => {
        const [{ kind }] = viewEvent(JSON.parse(line)).items;
        return kind === "usage" || kind === "thinking" ? "?" : LETTERS[kind];
      });
      equal(reading.format, file.split("/")[0]);
      equal(letters.join(""), shape);
      equal(reading.cursor().usage.cached, 40 * responses);
      ok(!/INJECTED-CONTEXT|<(session|environment)_context>/.test(lines.join()));
      deepEqual(warnings, []);
    },
  });
}
