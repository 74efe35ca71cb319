import { doesNotMatch, equal } from "node:assert/strict";
import { Doorway, member } from "../../../tests/support/door.ts";
import { keyOf } from "../../../tests/support/hub.ts";
import { fakeToken } from "../../../tests/support/secrets.ts";
import { readCommit, writeCommit } from "../../git/commit.ts";
import type { Draft } from "../../hub/kinds/kinds.ts";
import { POLICY_REF, TRUST_REF } from "../../hub/names.ts";
import { MAX_SPARE_JOINS } from "../limits.ts";

const FETCHED = { kind: "replica", vouched: false } as const;
const TASK = { type: "task.opened", title: "Bound the retries" } as const;
const SESSION = { type: "session.opened", agent: { kind: "claude-code" } } as const;
const PLAN = { type: "session.planned", plan: "Retry five times" } as const;

/** The update that would add one record to a log. */
function adding(door: Doorway, ref: string, by: string, draft: Draft, options = {}) {
  return door.offer(ref, () => door.writer.write(ref, by, draft, options));
}

Deno.test("a record needs its signer's authority, and its carrier any right to write", async () => {
  using door = await Doorway.create();
  const ref = door.writer.newRef("task");
  await door.refuses(
    "claude",
    await adding(door, ref, "stranger", TASK),
    "authorized",
    /not a member/,
  );
  await door.refuses("claude", await adding(door, ref, "ci", TASK), "authorized", /hub.task/);
  const opening = await adding(door, ref, "claude", TASK);
  await door.refuses("reader", opening, "capability");
  await door.takes("ci", opening);
  const narrow = await member("claude", ["repo.read", "source.push"]);
  await door.takes(narrow, await adding(door, door.writer.newRef("session"), "claude", SESSION));
});

Deno.test("nothing gets in that would fold to nothing", async () => {
  using door = await Doorway.create();
  const { writer } = door;
  const ref = writer.newRef("session");
  const root = await writer.write(ref, "claude", SESSION);
  const refuses = async (options: object, reason: RegExp, by = "claude") =>
    door.refuses("claude", await adding(door, ref, by, PLAN, options), "authorized", reason);

  await refuses({ edit: { type: "session.dreamed" } }, /unknown/);
  await refuses({ edit: { repo: "SHA256:another" } }, /another repository/);
  await refuses({ edit: { session: "another" } }, /another log/);
  await refuses({ edit: { parents: [] } }, /other parents/);
  await refuses({ edit: { plan: "a ".repeat(140_000) } }, /over/);
  await refuses({ trustHead: root }, /trust head/);
  await refuses({ at: writer.after(3600) }, /future/);
  await refuses({}, /has not resumed/, "codex");

  const legacy = await writer.write(ref, "claude", PLAN, { edit: { parents: undefined } });
  const again = writeCommit(writer.repo.objects, {
    ...readCommit(writer.repo.objects, legacy),
    parents: [legacy],
  });
  await door.refuses("claude", door.move(ref, again), "authorized", /duplicate/);

  const principal = (await keyOf("codex")).fingerprint;
  await door.takes(
    "codex",
    await door.offer(ref, async () => {
      await writer.write(ref, "codex", { type: "session.resumed", principal, head: legacy });
      await writer.write(ref, "codex", PLAN);
    }),
  );
});

Deno.test("a log only grows, from one root, by its own kind of commit, whoever carries it", async () => {
  using door = await Doorway.create();
  const { writer } = door;
  const ref = writer.newRef("session");
  const root = await writer.write(ref, "claude", SESSION);
  const tip = await writer.write(ref, "claude", PLAN);
  const fork = await adding(door, ref, "claude", PLAN, { parents: [root] });
  const rival = await adding(door, ref, "codex", SESSION, { parents: [] });
  const grafted = { parents: [tip, door.main] };

  for (const carrier of ["claude", "operator", FETCHED]) {
    await door.refuses(carrier, door.move(ref, root), "appendOnly", /only grows/);
    await door.refuses(carrier, fork, "appendOnly", /only grows/);
    const twoRoots = await door.offer(ref, () => writer.join(ref, tip, rival.to!));
    await door.refuses(carrier, twoRoots, "appendOnly", /more than one root/);
    await door.refuses(carrier, await adding(door, ref, "claude", PLAN, grafted), "appendOnly");
    await door.refuses(carrier, door.move(writer.newRef("task"), door.main), "soundLog");
  }
  await door.takes("claude", await door.offer(ref, () => writer.join(ref, tip, fork.to!)));
});

Deno.test("a carrier cannot fill a log with joins, which nobody signs", async () => {
  using door = await Doorway.create();
  const { writer } = door;
  const ref = writer.newRef("session");
  const root = await writer.write(ref, "claude", SESSION);
  await writer.write(ref, "claude", PLAN);
  const join = () => writer.join(ref, door.tip(ref)!, root);
  await door.takes(
    "ci",
    await door.offer(ref, () => Array.from({ length: 2 + MAX_SPARE_JOINS }, join)),
  );
  await door.refuses("ci", await door.offer(ref, join), "fewJoins");
  await door.takes("ci", await door.offer(ref, () => writer.write(ref, "claude", PLAN).then(join)));
});

Deno.test("a new log is named by a UUID, unless it is carried history", async () => {
  using door = await Doorway.create();
  const named = await adding(door, "refs/hub/task/first", "claude", TASK);
  await door.refuses("claude", named, "namedByUuid");
  await door.takes(FETCHED, named);
});

Deno.test("a key that is out now adds nothing, whatever head it declares; history still moves", async () => {
  using door = await Doorway.create();
  const { writer } = door;
  const open = (by: string) => adding(door, writer.newRef("task"), by, TASK);
  await writer.grant("brief", ["hub.task"], { expiresAt: writer.after(60) });
  const earlier = [await open("claude"), await open("claude"), await open("brief")];
  await writer.revoke("claude", "rotated");
  writer.now = writer.after(61);

  await door.refuses("codex", earlier[0], "authorized", /revoked/);
  await door.refuses("codex", earlier[2], "authorized", /expired/);
  await door.refuses(await member("operator", ["source.push"]), earlier[0], "authorized");
  const [{ refusal }] = await door.pass("operator", [earlier[0]], { isNew: true });
  equal(refusal?.rule, "authorized");
  await door.takes("operator", earlier[0], earlier[2]);
  await door.takes(FETCHED, earlier[1]);
});

Deno.test("a grant in the same push counts, and one wider than its issuer is refused", async () => {
  using door = await Doorway.create();
  const { writer } = door;
  await writer.grant("host", ["member.invite", "hub.task"]);
  const wide = await door.offer(
    TRUST_REF,
    () => writer.grant("guest", ["hub.merge"], { by: "host" }),
  );
  await door.refuses("host", wide, "authorized", /cannot grant hub.merge/);

  const granting = await door.offer(
    TRUST_REF,
    () => writer.grant("guest", ["hub.task"], { by: "host" }),
  );
  const task = await adding(door, writer.newRef("task"), "guest", TASK, { trustHead: granting.to });
  await door.refuses("host", task, "authorized", /not in this trust log yet/);
  await door.takes("host", task, granting);
});

Deno.test("a secret is refused by its field, never by its text, even from an admin", async () => {
  using door = await Doorway.create();
  const token = fakeToken();
  const ref = door.writer.newRef("task");
  const leak = await adding(door, ref, "claude", { ...TASK, description: `use ${token}` });
  await door.refuses("claude", leak, "noSecrets", /description of task.opened/);
  const [{ refusal }] = await door.pass("operator", [leak]);
  equal(refusal?.rule, "noSecrets");
  doesNotMatch(JSON.stringify(refusal), new RegExp(token));
  const unknown = await adding(door, ref, "claude", TASK, { edit: { extra: { env: token } } });
  await door.refuses("claude", unknown, "noSecrets", /extra.env/);
  await door.takes(
    "claude",
    await adding(door, ref, "claude", { ...TASK, description: door.main }),
  );
});

Deno.test("the rules add their own patterns and personal data to the scan", async () => {
  using door = await Doorway.create();
  const open = (description: string) =>
    adding(door, door.writer.newRef("task"), "claude", { ...TASK, description });
  const texts = ["see db7.corp.example.com", "write to someone@mail.org"];
  for (const text of texts) await door.takes("claude", await open(text));

  const packs = [{
    name: "hosts",
    rules: [{ name: "corp", pattern: "\\w+\\.corp\\.example\\.com" }],
  }];
  door.writer.point(
    POLICY_REF,
    await door.rules({ secrets: { packs, personal: ["email", "phone"] } }),
  );
  for (const text of texts) await door.refuses("claude", await open(text), "noSecrets");
  await door.takes("claude", await open("see the database"));
});

Deno.test("a tombstone needs hub.redact now, and deletes its target as it passes", async () => {
  using door = await Doorway.create();
  const { writer } = door;
  const ref = writer.newRef("session");
  await writer.write(ref, "claude", SESSION);
  const plan = await writer.write(ref, "claude", PLAN);
  const blob = (await writer.record(ref, plan)).blob!;
  const { bytes } = writer.repo.objects.read(blob);
  const redaction = (by: string) => door.offer(ref, () => writer.redact(ref, by, plan));

  await door.refuses("claude", await redaction("claude"), "authorized", /hub.redact/);
  await writer.grant("brief", ["hub.redact"], { expiresAt: writer.after(60) });
  const late = await redaction("brief");
  writer.now = writer.after(61);
  await door.refuses("claude", late, "authorized", /expired/);
  equal(writer.repo.objects.has(blob), true);
  await door.takes("claude", await redaction("janitor"));
  equal(writer.repo.objects.has(blob), false);

  equal(writer.repo.objects.write("blob", bytes), blob);
  await door.takes("claude", await adding(door, ref, "claude", PLAN));
  equal(writer.repo.objects.has(blob), false);
});

Deno.test("a record with no payload is admitted only with its tombstone", async () => {
  using door = await Doorway.create();
  const { writer } = door;
  const ref = writer.newRef("session");
  await writer.write(ref, "claude", SESSION);
  const bare = await adding(door, ref, "claude", PLAN);
  const buried = await door.offer(
    ref,
    () => writer.redact(ref, "janitor", writer.point(ref, bare.to!)),
  );
  const blob = door.box.git("project", "rev-parse", `${bare.to}:event.json`);
  Deno.removeSync(`${writer.repo.commonDir}/objects/${blob.slice(0, 2)}/${blob.slice(2)}`);

  await door.refuses("operator", bare, "soundLog", /no tombstone/);
  await door.takes("claude", buried);
});

Deno.test("an enforced budget stops new work, but never the report of work done", async () => {
  using door = await Doorway.create({ memberUsageTokens: { "*": 100 }, usageWindowSeconds: 3600 });
  const { writer } = door;
  const ref = writer.newRef("session");
  const spend = { type: "session.produced", usage: { inputTokens: 60, outputTokens: 40 } } as const;
  const open = (by: string) => adding(door, writer.newRef("session"), by, SESSION);
  await writer.write(ref, "claude", SESSION);
  await writer.write(ref, "claude", spend);
  await door.takes("claude", await open("claude"));

  const enforced = {
    memberUsageTokens: { "*": 100 },
    usageWindowSeconds: 3600,
    enforceBudgets: true,
  };
  writer.point(POLICY_REF, await door.rules({ ...enforced, maxUsageTokens: 200 }));
  await door.refuses("claude", await open("claude"), "withinBudget", /this key's/);
  await door.takes("codex", await open("codex"));
  await door.takes("claude", await adding(door, ref, "claude", spend));
  await door.refuses("codex", await open("codex"), "withinBudget", /repository's/);
  writer.now = writer.after(3601);
  await door.takes("claude", await open("claude"));
});
