import { deepEqual, equal } from "node:assert/strict";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { shared } from "../../../tests/support/tools.ts";
import { listFolder } from "../../files.ts";
import { pass } from "../../policy/door.ts";
import { openWorkspace } from "../workspace.ts";
import { whoami } from "./whoami.ts";

const FIXTURES = shared("fixtures/gitplus");
const ignore = FIXTURES === undefined;
const now = () => new Date("2027-01-03");

for (const name of ["lifecycle-prerevoke", "lifecycle", "quorum"]) {
  Deno.test(
    `whoami and members answer as git+ does in its ${name} repository`,
    { ignore },
    async () => {
      using box = new Sandbox();
      box.git(".", "clone", "--quiet", "--mirror", `${FIXTURES}/${name}.bundle`, name);
      const expected = (file: string) =>
        Deno.readTextFileSync(`${FIXTURES}/${name}.expected/${file}`);
      equal((await box.waymark(".", ["hub", "members", name])).stdout, expected("hub-members.txt"));

      for (const { name: file } of listFolder(`${FIXTURES}/keys`)) {
        using workspace = openWorkspace(box.context(name, now), {
          key: `${FIXTURES}/keys/${file}`,
        });
        const theirs = JSON.parse(expected(`hub-whoami.${file.replace(".pub", ".json")}`));
        const { memberBudget: _, requireProvenance: __, ...ours } = await whoami(workspace);
        // What a compromised key said it spent is void, like the rest of its sessions.
        if (name === "lifecycle") {
          theirs.budget = { ...theirs.budget, usedTokens: 590, remainingTokens: 999_410 };
        }
        deepEqual(ours, theirs);
      }
    },
  );
}

Deno.test("all that git+ wrote can be pushed to an empty open hub", { ignore }, async () => {
  using box = new Sandbox();
  box.git(".", "clone", "--quiet", "--mirror", `${FIXTURES}/lifecycle.bundle`, "hub");
  using workspace = openWorkspace(box.context("hub", now));
  const refs = workspace.repo.refs.list().filter(({ name }) => !name.startsWith("refs/notes/"));
  workspace.repo.refs.update(refs.map(({ name, id }) => ({ name, from: id, to: null })));
  const updates = refs.map(({ name, id }) => ({ name, from: null, to: id }));
  const verdicts = await pass(workspace.hub, {
    caller: { kind: "anonymous", open: true },
    updates,
  });
  deepEqual(verdicts.filter(({ refusal }) => refusal), []);
});
