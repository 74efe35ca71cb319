import { deepEqual, equal, rejects } from "node:assert/strict";
import { foreignPoint, holdsText, Talker } from "../../../tests/support/points.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { remove } from "../../files.ts";
import { POLICY_REF } from "../../hub/names.ts";
import { POLICY_FILE } from "../../policy/document.ts";
import { saveConversation } from "./save.ts";

const rules = [
  { name: "host", pattern: "[a-z]+[.]corp[.]example" },
  { name: "key", pattern: "[0-9a-f]{8}-[0-9a-f-]{27}" },
];

async function setPolicy(box, text) {
  const commit = await foreignPoint(box, "repo", { [POLICY_FILE]: text });
  box.git("repo", "update-ref", POLICY_REF, commit);
}

for (const format of ["claude", "plain"] as const) {
  Deno.test(`${format}: the policy's rules mask later events, and none is saved twice`, async () => {
    using box = new Sandbox();
    box.init("repo");
    const agent = new Talker(box, "repo", format);
    const save = (title?) => saveConversation(agent, { transcript: agent.path, title });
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
