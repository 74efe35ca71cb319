import { deepEqual, equal, rejects } from "node:assert/strict";
import { foreignPoint, holdsText, Talker } from "../../../tests/support/points.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { remove } from "../../files.ts";
import { POLICY_REF } from "../../hub/names.ts";
import { POLICY_FILE } from "../../policy/document.ts";
import { mergePoints } from "./branch.ts";
import { saveConversation } from "./save.ts";

const rules = [
  { name: "host", pattern: "[a-z]+[.]corp[.]example" },
  { name: "key", pattern: "[0-9a-f]{8}-[0-9a-f-]{27}" },
];

async function setPolicy(box: Sandbox, text: string): Promise<void> {
  const commit = await foreignPoint(box, "repo", { [POLICY_FILE]: text });
  box.git("repo", "update-ref", POLICY_REF, commit);
}

for (const format of ["claude", "plain"] as const) {
  Deno.test(`${format}: the policy's rules mask later events, and none is saved twice`, async () => {
    using box = new Sandbox();
    box.init("repo");
    const agent = new Talker(box, "repo", format);
    const save = (title?: string) => saveConversation(agent, { transcript: agent.path, title });
    agent.record("ask old.corp.example");
    await setPolicy(
      box,
      JSON.stringify({ version: 1, secrets: { packs: [{ name: "a", rules }] } }),
    );
    agent.say("ask vault.corp.example");
    await save("About vault.corp.example");
    equal(await holdsText(box, "repo", "vault.corp"), false);

    remove(box.path("repo/.git/point"));
    equal((await save()).point, null);
    deepEqual(agent.prompts(), ["ask old.corp.example", "ask [REDACTED]"]);

    await setPolicy(box, "{");
    await rejects(save(), /policy.json/);
  });
}

Deno.test("the policy's rules mask a merge's title, and the subject of a Point's commit", async () => {
  using box = new Sandbox();
  box.init("repo");
  const agent = new Talker(box, "repo");
  agent.record("An idea", { branch: "ideas" });
  await setPolicy(box, JSON.stringify({ version: 1, secrets: { packs: [{ name: "a", rules }] } }));
  await box.ok("repo", "point", "_prepare-commit", "--session", agent.path);
  box.commit("repo", "Ask vault.corp.example");
  await box.ok("repo", "point", "_post-commit");
  const { manifest, change } = agent.point("master");
  deepEqual([manifest.title, change?.subject], ["Ask [REDACTED]", "Ask [REDACTED]"]);
  await mergePoints(agent, ["ideas"], "For vault.corp.example");
  equal(agent.point("master").manifest.title, "For [REDACTED]");
});
