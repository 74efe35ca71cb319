import { deepEqual } from "node:assert/strict";
import * as fc from "fast-check";
import { v7 as uuidV7 } from "uuid";
import { Talker } from "../../tests/support/points.ts";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { opening, turn } from "../../tests/support/transcripts.ts";
import { encode } from "../bytes.ts";
import { listFolder, remove } from "../files.ts";
import { readConversation, writeConversation } from "./conversation.ts";
import { cancelCommit, prepareCommit } from "./handshake.ts";
import { savePoint } from "./save.ts";
import { transcriptsOf } from "./transcripts.ts";
import { holdConversation } from "./waiting.ts";

const ACTIONS = {
  save: (agent: Talker) => agent.save(),
  hold: ({ repo, context, path }: Talker) => holdConversation(repo, context, { paths: [path] }),
  prepare: ({ repo, context, path }: Talker) => prepareCommit(repo, context, { paths: [path] }),
  cancel: ({ repo }: Talker) => cancelCommit(repo),
  loseCursors: ({ box }: Talker) => remove(box.path("repo/.git/point")),
  // As an earlier version stored them.
  changeFingerprints({ box, repo }: Talker) {
    for (const { name } of listFolder(box.path("repo/.git/point/conversations"))) {
      const conversation = readConversation(repo, name.split(".")[0])!;
      for (const cursor of Object.values(conversation.cursors)) cursor.fingerprint = "0".repeat(40);
      writeConversation(repo, conversation);
    }
  },
  loseIndex: ({ box }: Talker) => remove(box.path("repo/.git/waymark")),
};

const steps = fc.array(
  fc.record({ bytes: fc.nat(900), action: fc.constantFrom(...Object.keys(ACTIONS)) }),
  { minLength: 12, maxLength: 12 },
);

for (const format of ["claude", "codex", "gemini", "plain"] as const) {
  Deno.test(`${format}: however a live file is cut and saved, the events are those of one save`, () =>
    fc.assert(
      fc.property(steps, (steps) => {
        using box = new Sandbox();
        for (const name of ["repo", "whole"]) box.init(name);
        const agent = new Talker(box, "repo", format);
        const start = Deno.statSync(agent.path).size;
        for (const prompt of ["yes", "née", "yes", "last"]) agent.say(prompt);
        const transcript = encode(box.read(agent.path));

        let size = start + 400;
        for (const { bytes, action } of steps) {
          Deno.writeFileSync(agent.path, transcript.subarray(0, size += bytes));
          ACTIONS[action](agent);
        }
        Deno.writeFileSync(agent.path, transcript);
        agent.save();

        const once = new Talker(box, "whole", format);
        Deno.writeFileSync(once.path, transcript);
        once.save();
        deepEqual(agent.events(), once.events());
      }),
      { seed: 7, numRuns: 6 },
    ));
}

Deno.test("a sub-agent of Codex's is read on, long after the look that found it", () => {
  using box = new Sandbox();
  box.init("repo");
  box.env.CODEX_HOME = box.path("codex");
  const agent = new Talker(box, "repo", "codex").say("Delegate");
  const { repo, session, path } = agent;
  const holdAt = (time: string) =>
    holdConversation(
      repo,
      box.context("repo", () => new Date(time)),
      transcriptsOf({ agent: "codex", session, path }),
    );
  holdAt("2030-01-01T10:00Z");

  const id = uuidV7({ msecs: Date.parse("2030-01-01T10:30Z") });
  const header = opening("codex", session).replace(`"id":"${session}"`, `"id":"${id}"`);
  const child = box.write(`codex/sessions/2030/01/01/rollout-${id}.jsonl`, header);
  for (const [n, time] of ["2030-01-01T11:00Z", "2030-02-01T11:00Z"].entries()) {
    Deno.writeTextFileSync(child, turn("codex", 10 + n, { prompt: `Step ${n}` }), { append: true });
    // A save of the one file does not look for sub-agents, and must not pass for having looked.
    savePoint(repo, box.context("repo", () => new Date(time)), { paths: [path] }, { dirty: false });
    holdAt(time);
  }
  agent.save();
  deepEqual(agent.prompts(), ["Delegate", "Step 0", "Step 1"]);
});
