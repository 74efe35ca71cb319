import { deepEqual } from "node:assert/strict";
import * as fc from "fast-check";
import { Talker } from "../../tests/support/points.ts";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { encode } from "../bytes.ts";
import { listFolder, remove } from "../files.ts";
import { readConversation, writeConversation } from "./conversation.ts";
import { cancelCommit, prepareCommit } from "./handshake.ts";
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
