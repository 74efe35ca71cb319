import assert from "node:assert/strict";
import { commandBody, gitAnswer } from "../../../tests/support/git_requests.ts";
import { HubWriter, keyOf } from "../../../tests/support/hub.ts";
import { commitOf, growHistory, treeOf } from "../../../tests/support/packs.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { credentialFor, serveInProcess, withCredential } from "../../../tests/support/server.ts";
import { encode } from "../../bytes.ts";
import { parseRules, writePolicy } from "../../verbs/trust/policy.ts";
import { workspaceOf } from "../../verbs/workspace.ts";

const list = (url: string, prefix: string) =>
  gitAnswer(url, "git-upload-pack", commandBody("ls-refs", [`ref-prefix ${prefix}`]));
const ask = (url: string, id: string) =>
  gitAnswer(url, "git-upload-pack", commandBody("fetch", [`want ${id}`, "done"]));

Deno.test("a tip that has moved on since it was listed is served without a walk of other refs", async () => {
  using box = new Sandbox();
  const repo = box.open(box.init("repo", "--bare"));
  const tip = await growHistory(box, "repo", 3);
  const listed = box.git("repo", "rev-parse", "main~");
  const broken = commitOf(treeOf().id, "1".repeat(40));
  box.write("repo/refs/heads/broken", `${repo.objects.write(broken.type, broken.bytes)}\n`);
  await using server = serveInProcess(box);
  const url = `${server.url}/repo`;

  assert.match(await ask(url, listed), /ERR .*1{40}/);
  box.git("repo", "update-ref", "refs/heads/main", listed);
  await list(url, "refs/heads/main");
  box.git("repo", "update-ref", "refs/heads/main", tip);
  assert.match(await ask(url, listed), /PACK/);
});

Deno.test("that a tip was listed gives nobody the right to it", async () => {
  using box = new Sandbox();
  const writer = await HubWriter.create(box, box.init("repo", "--bare"), {});
  const operator = await keyOf("operator");
  const caller = { kind: "key", subject: operator.signer.publicKey.fingerprint } as const;
  await writePolicy(workspaceOf(writer.hub), caller, parseRules(encode('{"public":true}'), ""));
  const tip = await growHistory(box, "repo", 3);
  const session = writer.newRef("session");
  const agent = { kind: "claude", model: "", harness: "" };
  const hidden = await writer.write(session, "operator", { type: "session.opened", agent });
  box.git("repo", "symbolic-ref", "refs/heads/alias", session);
  await using server = serveInProcess(box);
  const anyone = `${server.url}/repo`;
  const admin = withCredential(anyone, await credentialFor(writer.hub, operator));

  for (const name of [session, "refs/heads/alias"]) {
    assert.ok((await list(admin, name)).includes(hidden));
    assert.match(await ask(anyone, hidden), /ERR not our ref/);
  }
  assert.ok((await list(anyone, "refs/heads/main")).includes(tip));
  box.git("repo", "update-ref", "refs/heads/main", "main~");
  assert.match(await ask(admin, tip), /ERR not our ref/);
});
