import { deepEqual, equal, match } from "node:assert/strict";
import { HubWriter, keyOf } from "../../../tests/support/hub.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { initRepository } from "../../git/repository.ts";
import { parseLogRef } from "../names.ts";
import type { SessionDraft } from "./session.ts";

async function start(box: Sandbox) {
  initRepository(box.path("repo"));
  const w = await HubWriter.create(box, "repo", {
    claude: ["hub.session"],
    codex: ["hub.session"],
    reviewer: ["hub.approve"],
    reader: ["repo.read"],
  });
  const ref = w.newRef("session");
  const root = await w.write(ref, "claude", { type: "session.opened", agent: { kind: "claude" } });
  const session = async () => (await w.hub.session(parseLogRef(ref)!.id))!;
  const write = async (by: string, draft: SessionDraft & { id?: string }, edit = {}) =>
    (await w.record(ref, await w.write(ref, by, draft, { edit }))).reason ?? "accepted";
  return { w, ref, root, session, write };
}

const PROMPT = { type: "session.prompted", prompt: "go on" } as const;

Deno.test("another key, even an admin's, appends only after it has resumed", async () => {
  using box = new Sandbox();
  const { w, root, session, write } = await start(box);
  const [codex, operator] = [await keyOf("codex"), await keyOf("operator")];
  match(await write("codex", PROMPT), /has not resumed/);
  match(await write("operator", PROMPT), /has not resumed/);

  const resumed = { type: "session.resumed", principal: codex.fingerprint, head: root } as const;
  match(await write("codex", { ...resumed, principal: operator.fingerprint }), /another key/);
  match(await write("codex", { ...resumed, head: w.trustHead }), /not an earlier event/);
  equal(await write("codex", resumed), "accepted");
  equal(await write("codex", PROMPT), "accepted");
  equal(await write("claude", PROMPT), "accepted");
  deepEqual((await session()).handovers.map(({ announced }) => announced), [true]);
});

Deno.test("a hand-over that git+ stored shows as unannounced, and the door refuses a new one", async () => {
  using box = new Sandbox();
  const { w, ref, root, session, write } = await start(box);
  equal(await write("codex", PROMPT, { parents: undefined }), "accepted");
  deepEqual((await session()).handovers.map(({ announced }) => announced), [false]);
  const { added } = await w.hub.preview(w.repo.objects, new Map()).arrival(ref, root);
  match(added[0].reason!, /has not resumed/);
});

Deno.test("any member but the asker answers, and only hub.approve instructs", async () => {
  using box = new Sandbox();
  const { w, session, write } = await start(box);
  await write("claude", { type: "decision.requested", question: "Ship?", id: "d" });
  equal(await w.hub.countSessions({ decisions: "open" }), 1);
  const answer = (by: string, chose: string, decision = "d") =>
    write(by, { type: "decision.resolved", decision, chose });
  const outcome = async () => {
    const [{ chose, answer }] = (await session()).decisions;
    return [chose, answer?.instruction];
  };

  match(await answer("claude", "yes"), /cannot answer/);
  match(await answer("stranger", "yes"), /not a member/);
  match(await answer("reader", "yes", "other"), /no decision/);
  equal(await answer("reader", "maybe"), "accepted");
  deepEqual(await outcome(), ["maybe", false]);
  await answer("reviewer", "no");
  await answer("codex", "yes");
  deepEqual(await outcome(), ["no", true]);
  equal(await w.hub.countSessions({ decisions: "open" }), 0);
  match(await write("codex", PROMPT), /has not resumed/);
});

Deno.test("a redacted answer does not make its signer a participant", async () => {
  using box = new Sandbox();
  const { w, ref, session, write } = await start(box);
  const [claude, codex] = [await keyOf("claude"), await keyOf("codex")];
  await write("claude", { type: "decision.requested", question: "Ship?", id: "d" });
  const answer = await w.write(ref, "codex", {
    type: "decision.resolved",
    decision: "d",
    chose: "no",
  });
  const tombstone = await w.redact(ref, "operator", answer);
  deepEqual((await session()).participants, [claude.fingerprint]);
  equal(await w.hub.countSessions({ signer: codex.fingerprint }), 0);

  await write("codex", PROMPT);
  const { added } = await w.hub.preview(w.repo.objects, new Map()).arrival(ref, tombstone);
  match(added[0].reason!, /has not resumed/);
});

Deno.test("work that follows a redacted hand-over still counts, and can still be pushed", async () => {
  using box = new Sandbox();
  const { w, ref, root, session, write } = await start(box);
  const principal = (await keyOf("codex")).fingerprint;
  const resumed = await w.write(ref, "codex", { type: "session.resumed", principal, head: root });
  await write("codex", PROMPT);
  await w.redact(ref, "operator", resumed);
  await write("codex", PROMPT);

  const { prompts, participants, handovers } = await session();
  deepEqual([prompts.length, participants.at(-1)], [2, principal]);
  deepEqual(handovers.map(({ announced }) => announced), [false]);
  const { added } = await w.hub.preview(w.repo.objects, new Map()).arrival(ref, null);
  deepEqual(added.flatMap(({ reason }) => reason ?? []), []);
});

Deno.test("usage adds up over products and closes, by day and by key", async () => {
  using box = new Sandbox();
  const { w, session, write } = await start(box);
  const usage = (inputTokens: number) => ({ inputTokens, outputTokens: 1 });
  await write("claude", { type: "session.produced", usage: usage(100) });
  await write("claude", { type: "session.closed", usage: usage(20) });
  const since = w.now;
  await write("claude", PROMPT);
  equal((await session()).closed, null);
  await write("claude", { type: "session.closed", usage: usage(3) });
  w.now = w.after(3 * 86_400);
  await write("claude", { type: "session.produced", usage: usage(4000) });

  deepEqual((await session()).usage, { inputTokens: 4123, outputTokens: 4 });
  equal(await w.hub.usedTokens(), 4127);
  equal(await w.hub.usedTokens({ since }), 4005);
  equal(await w.hub.usedTokens({ signer: (await keyOf("codex")).fingerprint }), 0);
  equal((await w.hub.usage()).at(-1)!.day, w.now.toISOString().slice(0, 10));
});

Deno.test("a branch leads to the session that produced for it last", async () => {
  using box = new Sandbox();
  const { w, session, write } = await start(box);
  const newer = w.newRef("session");
  await w.write(newer, "codex", { type: "session.opened", agent: {} });
  await w.write(newer, "codex", { type: "session.produced", refs: ["refs/heads/topic"] });
  equal((await w.hub.sessionOfBranch("topic"))!.session, parseLogRef(newer)!.id);
  await write("claude", { type: "session.produced", refs: ["topic"] });
  equal((await w.hub.sessionOfBranch("refs/heads/topic"))!.session, (await session()).session);
  equal(await w.hub.sessionOfBranch("other"), null);
});
