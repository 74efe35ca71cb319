/** Seeded properties of the whole hub, over replicas whose members write at random. */
import * as fc from "fast-check";
import { deepEqual, equal, ok } from "node:assert/strict";
import { HubWriter, keyOf } from "../../tests/support/hub.ts";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { remove } from "../files.ts";
import type { Oid } from "../git/hash.ts";
import { initRepository } from "../git/repository.ts";
import { isAncestor } from "../git/walk.ts";
import { type Hub, openHub } from "./hub.ts";
import type { Draft } from "./kinds/kinds.ts";
import { GENESIS_REF, HUB_PREFIX, LOG_KINDS, logRef, TRUST_REF } from "./names.ts";

const WORKER = ["hub.session", "hub.task", "hub.create-pr", "hub.comment"];
const MEMBERS = { claude: WORKER, codex: WORKER, reviewer: ["hub.approve", "hub.review"] };
const WRITERS = ["claude", "codex", "reviewer", "operator"];
const HEADS = ["1", "2"].map((digit) => digit.repeat(40));
const [SESSION, TASK, OTHER_TASK, PULL] = [
  logRef("session", "s"),
  logRef("task", "t"),
  logRef("task", "u"),
  logRef("pr", "p"),
];
const LOGS = [SESSION, TASK, OTHER_TASK, PULL];

const step = fc.record({
  replica: fc.nat(2),
  by: fc.constantFrom(...WRITERS),
  act: fc.nat(999),
  n: fc.nat(99),
});
type Step = typeof step extends fc.Arbitrary<infer T> ? T : never;
const steps = fc.array(step, { minLength: 25, maxLength: 45 });

/** Replicas with one identity and the same first records. They share objects, and not refs. */
async function replicas(box: Sandbox, count: number): Promise<HubWriter[]> {
  const folders = Array.from({ length: count }, (_, n) => initRepository(box.path(`${n}`)).gitDir);
  for (const folder of folders.slice(1)) {
    remove(`${folder}/objects`);
    Deno.symlinkSync(`${folders[0]}/objects`, `${folder}/objects`);
  }
  const first = await HubWriter.create(box, folders[0], MEMBERS);
  await first.write(SESSION, "claude", { type: "session.opened", agent: {} });
  await first.write(TASK, "claude", { type: "task.opened", title: "One" });
  await first.write(OTHER_TASK, "codex", { type: "task.opened", title: "Two" });
  await first.write(PULL, "claude", {
    type: "pr.opened",
    title: "A",
    base: "main",
    head: HEADS[0],
  });
  const all = [first];
  for (const folder of folders.slice(1)) {
    const refs = [GENESIS_REF, TRUST_REF, ...LOGS];
    box.open(folder).refs.update(
      refs.map((name) => ({ name, from: null, to: first.repo.refs.get(name) })),
    );
    all.push(await HubWriter.open(box, folder));
  }
  return all;
}

async function eventsFor(w: HubWriter, { by, n }: Step): Promise<[string, Draft][]> {
  const head = HEADS[n % 2];
  const principal = (await keyOf(by)).fingerprint;
  const usage = { inputTokens: n, outputTokens: 1 };
  return [
    [SESSION, { type: "session.prompted", prompt: `${n}` }],
    [SESSION, { type: "session.resumed", principal, head: w.repo.refs.get(SESSION)! }],
    [SESSION, { type: "session.produced", refs: [`b${n % 2}`], note: `${n % 3}`, usage }],
    [SESSION, { type: "decision.requested", question: "?", id: `d${n % 2}` }],
    [SESSION, { type: "decision.resolved", decision: `d${n % 2}`, chose: `${n}` }],
    [TASK, { type: "task.claimed", expiresAt: w.after(n % 2 * 3600).toISOString() }],
    [TASK, { type: "task.released" }],
    [TASK, n % 2 ? { type: "task.closed", outcome: "completed" } : { type: "task.reopened" }],
    [TASK, { type: "task.reparented", parent: "u" }],
    [OTHER_TASK, { type: "task.reparented", parent: n % 2 ? "t" : "" }],
    [PULL, { type: "pr.updated", head }],
    [PULL, { type: "review.submitted", head, decision: n % 3 ? "approve" : "reject" }],
    [PULL, { type: "comment.created", body: `${n}` }],
    [PULL, n % 4 ? { type: "pr.closed" } : { type: "pr.merged", head, mergeCommit: head }],
  ];
}

/** Takes another replica's value of a log, joining it to ours if they have diverged. */
function take(w: HubWriter, from: HubWriter, ref: string): void {
  const [ours, theirs] = [w, from].map(({ repo }) => repo.refs.get(ref)!);
  if (isAncestor(w.repo, ours, theirs)) w.point(ref, theirs);
  else if (!isAncestor(w.repo, theirs, ours)) w.join(ref, ours, theirs);
}

async function play(all: readonly HubWriter[], step: Step): Promise<void> {
  const { by, act, n } = step;
  const w = all[step.replica % all.length];
  const member = WRITERS[n % 3];
  const events = await eventsFor(w, step);
  const acts = [
    ...events.map(([ref, draft]) => () => w.write(ref, by, draft)),
    ...[TRUST_REF, ...LOGS].map((ref) => () => take(w, all[n % all.length], ref)),
    () => w.revoke(member, n % 4 ? "left" : "compromised"),
    () => w.grant(member, n % 2 ? WORKER : ["repo.admin"]),
    async () => {
      const { ref, records } = (await w.hub.log(LOGS[n % LOGS.length]))!;
      await w.redact(ref, "operator", records[act % records.length].commit);
    },
  ];
  await acts[act % acts.length]();
}

/** Every answer that a hub gives. */
async function answersOf(hub: Hub): Promise<unknown> {
  const { members, roots } = await hub.requireTrust();
  return {
    trust: [members, roots],
    logs: [await hub.session("s"), await hub.task("t"), await hub.task("u"), await hub.pull("p")],
    sessions: [await hub.sessions(), await hub.countSessions({ decisions: "open" })],
    branch: await hub.sessionOfBranch("b0"),
    tasks: [
      await hub.tasks(),
      await hub.tasks({ state: "free" }),
      await hub.tasks({ parent: "t" }),
    ],
    pulls: [await hub.pulls(), await hub.pulls({ state: "open", head: HEADS[1] })],
    rest: [await hub.usage(), await hub.activity(), await hub.memory(), await hub.redactions()],
  };
}

/** The answers of a hub that has never seen the repository, and has no index. */
async function freshAnswers(box: Sandbox, w: HubWriter): Promise<unknown> {
  const refs = w.repo.refs.list().map(({ name, id }) => ({ name, from: null, to: id }));
  const copy = initRepository(box.path(crypto.randomUUID()));
  copy.refs.update(refs);
  using hub = openHub({ ...copy, objects: w.repo.objects }, w.hub.context);
  return await answersOf(hub);
}

Deno.test("replicas that exchange logs in any order reach the same state", async () => {
  const exchanges = fc.array(fc.tuple(fc.nat(2), fc.nat(2), fc.nat(4)), { maxLength: 12 });
  const property = fc.asyncProperty(steps, exchanges, async (steps, exchanges) => {
    using box = new Sandbox();
    const all = await replicas(box, 3);
    const refs = [TRUST_REF, ...LOGS];
    for (const step of steps) await play(all, step);
    for (const [to, from, ref] of exchanges) take(all[to], all[from], refs[ref]);
    for (const [to, from] of [[0, 1], [0, 2], [1, 0], [2, 0]]) {
      for (const ref of refs) take(all[to], all[from], ref);
    }
    for (const w of all) w.now = all[0].now;
    const [first, ...others] = await Promise.all(all.map(({ hub }) => answersOf(hub)));
    for (const other of others) deepEqual(other, first);
  });
  await fc.assert(property, { seed: 1, numRuns: 6 });
});

Deno.test("an index that follows every step equals a fresh fold", async () => {
  const property = fc.asyncProperty(steps, async (steps) => {
    using box = new Sandbox();
    const all = await replicas(box, 2);
    const [watched] = all;
    for (const [index, step] of steps.entries()) {
      await play(all, step);
      if (step.n % 10 === 0) watched.repo.refs.pack(HUB_PREFIX);
      await watched.hub.indexed(LOG_KINDS, () => {});
      if (index % 8 !== 0 && index < steps.length - 1) continue;
      deepEqual(await answersOf(watched.hub), await freshAnswers(box, watched));
    }
  });
  await fc.assert(property, { seed: 2, numRuns: 6 });
});

Deno.test("a replica that has deleted what is redacted folds as one that has not", async () => {
  let deleted = 0;
  const property = fc.asyncProperty(steps, async (steps) => {
    using box = new Sandbox();
    const [w] = await replicas(box, 1);
    for (const step of steps) {
      await play([w], step.n % 6 ? step : { ...step, act: 21 + 22 * step.n });
    }
    const before = await freshAnswers(box, w);
    const blobs = (await w.hub.redactions()).map(({ blob }) => blob);
    for (const blob of blobs) remove(w.repo.database.loose.pathOf(blob));
    deleted += blobs.length;
    deepEqual(await freshAnswers(box, w), before);
  });
  await fc.assert(property, { seed: 3, numRuns: 6 });
  ok(deleted > 6);
});

Deno.test("no record that is signed outside its rights changes any state", async () => {
  const outsiders = ["stranger", "revoked", "expired", "reader"];
  const ledgerless = (key: string, value: unknown) =>
    ["tip", "rejected", "ignored"].includes(key)
      ? undefined
      : value instanceof Map
      ? [...value]
      : value;

  const property = fc.asyncProperty(steps, async (steps) => {
    using box = new Sandbox();
    const [w] = await replicas(box, 1);
    await w.grant("reader", ["repo.read"]);
    await w.grant("expired", ["repo.admin"], { expiresAt: w.now });
    await w.grant("revoked", ["repo.admin"]);
    await w.revoke("revoked", "left");
    for (const step of steps.slice(0, 15)) await play([w], { ...step, act: step.act % 14 });
    w.now = w.after(1);
    const before = JSON.stringify(await answersOf(w.hub), ledgerless);

    for (const step of steps.slice(15)) {
      const by = outsiders[step.n % outsiders.length];
      const events = await eventsFor(w, { ...step, by });
      const [ref, draft] = events[step.act % events.length];
      // Answering a decision is every member's right.
      if (by === "reader" && draft.type === "decision.resolved") continue;
      const target: Oid = w.repo.refs.get(ref)!;
      await w.write(ref, by, draft);
      await w.redact(ref, by, target);
      await (step.n % 2
        ? w.grant(by, ["repo.admin"], { by })
        : w.revoke("claude", "compromised", { by }));
    }
    equal(JSON.stringify(await answersOf(w.hub), ledgerless), before);
  });
  await fc.assert(property, { seed: 4, numRuns: 6 });
});
