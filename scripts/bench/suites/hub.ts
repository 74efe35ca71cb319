import { indexPath } from "../../../src/cache/cache.ts";
import { remove } from "../../../src/files.ts";
import { Quarantine } from "../../../src/git/objects/quarantine.ts";
import type { Draft } from "../../../src/hub/kinds/kinds.ts";
import { type LogKind, logRef, parseLogRef, TRUST_REF } from "../../../src/hub/names.ts";
import { stage } from "../../../src/verbs/append.ts";
import { HubWriter, keyOf } from "../../../tests/support/hub.ts";
import { type GeneratedHub, generateHub } from "../inputs/hub.ts";
import { type Bench, besideFloor, execute, type FloorOptions, interleave } from "../suite.ts";

const OPENED = { type: "session.opened", agent: {} } as const;

export default async function (bench: Bench): Promise<void> {
  const { box, seed, quick } = bench;
  for (const size of [10, quick ? 400 : 10_000]) {
    const hub = await generateHub(box, `hub-${size}`, { sessions: size, tasks: size, seed });
    const at = `at ${size.toLocaleString("en")} sessions and tasks`;
    if (size > 10) await withoutIndex(bench, hub, at);
    await commands(bench, hub, at, size > 10);
    await rarerCommands(bench, hub, at);
  }
  await longSession(bench);
  await longTrustLog(bench);
}

async function commands(
  bench: Bench,
  hub: GeneratedHub,
  at: string,
  isLarge: boolean,
): Promise<void> {
  const writer = await HubWriter.open(bench.box, hub.path);
  const { session: [session], task: [task] } = hub.ids;
  const spare: string[] = [];
  async function openTask(): Promise<void> {
    const ref = writer.newRef("task");
    await writer.write(ref, "claude", { type: "task.opened", title: "Spare" });
    spare.push(ref.slice(logRef("task", "").length));
  }
  const moveSession = (): Promise<unknown> =>
    writer.write(logRef("session", hub.ids.session[2]), "claude", {
      type: "session.planned",
      plan: "Next",
    });
  const row = (name: string, args: readonly string[] | (() => string[]), options?: FloorOptions) =>
    besideFloor(bench, `\`${name}\` ${at}`, (): string[] => {
      return [...name.split(" "), ...typeof args === "function" ? args() : args];
    }, { cwd: hub.path, env: { WAYMARK_KEY: hub.keys.claude.path }, ...options });

  await row("session open", ["--prompt", "Add retries to the uploader"], { atMost: 2.5 });
  await row("task claim", () => [spare.at(-1)!], { atMost: 2.5, prepare: openTask });
  await row("hub whoami", [], { atMost: 2.5 });
  const atMost = isLarge ? 4 : undefined;
  await row("task list", [], { atMost, prepare: openTask });
  await row("session show --branch", ["work-4"], { atMost, prepare: moveSession });

  await row("task list --limit", ["50"], { prepare: openTask });
  await row("session produce", [session, "--commit", "main", "--note", "gotcha: retry"]);
  await row("session list --limit", ["20"], { prepare: moveSession });
  await row("session decisions", [], { prepare: moveSession });
  await row("memory show", [], { prepare: moveSession });
  await row("task open", ["--title", "Retry failed uploads"]);
  await row("task show", [task]);
  await row("task next", [], { prepare: openTask });
  await row("task close", () => [spare.at(-1)!], { prepare: openTask });
}

/** Those with no target, each on a record that is made for it off the clock. */
async function rarerCommands(bench: Bench, hub: GeneratedHub, at: string): Promise<void> {
  const writer = await HubWriter.open(bench.box, hub.path);
  const transcript = bench.box.write("talk.jsonl", '{"text":"Add retries"}\n'.repeat(10_000));
  const env = { WAYMARK_KEY: hub.keys.operator.path };
  let id = "";
  let event = "";

  function row(
    name: string,
    args: () => string[],
    kind?: LogKind,
    ...story: Draft[]
  ): Promise<void> {
    async function prepare(): Promise<void> {
      if (kind === undefined) return;
      const ref = writer.newRef(kind);
      id = parseLogRef(ref)!.id;
      for (const draft of story) {
        const by = draft.type === "decision.requested" || draft === OPENED ? "claude" : "operator";
        event = await writer.write(ref, by, draft);
      }
    }
    const options = { cwd: hub.path, env, prepare, rounds: 3, warmUps: 1 };
    return besideFloor(bench, `\`${name}\` ${at}`, () => [...name.split(" "), ...args()], options);
  }

  const asked = { type: "decision.requested", question: "Which?", id: "asked" } as const;
  await row("session plan", () => [id, "--plan", "Back off"], "session", OPENED);
  await row("session ask", () => [id, "--question", "Which?"], "session", OPENED);
  const answer = (): string[] => ["--session", id, "--decision", "asked", "--chose", "This"];
  await row("session answer", answer, "session", OPENED, asked);
  await row("session resume", () => [id], "session", OPENED);
  await row("session redact", () => [id, "--target", event], "session", OPENED, asked);
  await row("session close", () => [id, "--transcript", transcript], "session", OPENED);
  await row("session transcript", () => [id]);
  await row("session show", () => [id]);
  await row("session list", () => []);
  await row("session memory", () => []);
  await row("memory distill", () => [], "session", OPENED);

  const task = { type: "task.opened", title: "Spare" } as const;
  const claimed = { type: "task.claimed", expiresAt: writer.after(3600).toISOString() } as const;
  await row("task release", () => [id], "task", task, claimed);
  await row("task reopen", () => [id], "task", task, { type: "task.closed", outcome: "completed" });
  await row("task reparent", () => [id, "--parent", hub.ids.task[0]], "task", task);
  await row("task redact", () => [id, "--target", event], "task", task);
}

/** Both listings from nothing, beside the least that checking every signature could cost. */
async function withoutIndex(bench: Bench, hub: GeneratedHub, at: string): Promise<void> {
  const { privateKey, publicKey } = await crypto.subtle
    .generateKey("Ed25519", false, ["sign", "verify"]) as CryptoKeyPair;
  const message = new Uint8Array(128);
  const signature = await crypto.subtle.sign("Ed25519", privateKey, message);
  const waymark = (...args: string[]): Promise<string> =>
    execute(bench, [bench.waymark, ...args], { cwd: hub.path });

  const [ours, theirs] = await interleave([{
    prepare: () => remove(indexPath({ commonDir: hub.path })),
    async run() {
      await waymark("task", "list");
      await waymark("session", "show", "--branch", "work-4");
    },
  }, {
    async run() {
      for (let n = 0; n < hub.records; n++) {
        await crypto.subtle.verify("Ed25519", publicKey, signature, message);
      }
    },
  }], { rounds: bench.quick ? 1 : 3, warmUps: 0 });
  bench.report({
    work: `\`task list\` and \`session show --branch\` with no index, ${at}`,
    beside: `verifying ${hub.records.toLocaleString("en")} signatures one by one`,
    amounts: [ours, theirs],
    atMost: 2,
  });
}

async function longSession(bench: Bench): Promise<void> {
  const hub = await generateHub(bench.box, "long", { sessions: 1, seed: bench.seed });
  const writer = await HubWriter.open(bench.box, hub.path);
  const [session] = hub.ids.session;
  const events = bench.quick ? 100 : 1000;
  for (let n = 0; n < events; n++) {
    const prompt = `Step ${n}: ${"go on with the work, ".repeat(10)}`;
    await writer.write(logRef("session", session), "claude", { type: "session.prompted", prompt });
  }
  await besideFloor(
    bench,
    `\`session prompt\` after ${events.toLocaleString("en")} events`,
    ["session", "prompt", session, "--prompt", "Once more"],
    { cwd: hub.path, env: { WAYMARK_KEY: hub.keys.claude.path } },
  );
}

async function longTrustLog(bench: Bench): Promise<void> {
  const hub = await generateHub(bench.box, "attested", { seed: bench.seed });
  const writer = await HubWriter.open(bench.box, hub.path);
  const trust = await writer.hub.requireTrust();
  const length = bench.quick ? 100 : 5000;
  const drafts = Array.from({ length }, () => ({ type: "trust.checkpoint" }) as const);
  using objects = new Quarantine(writer.repo);
  const target = { ref: TRUST_REF, from: trust.head, trust, now: writer.now };
  const { updates } = await stage(objects, target, drafts, [(await keyOf("operator")).signer]);
  objects.admit();
  writer.repo.refs.update(updates);

  const place = { cwd: hub.path, env: { WAYMARK_KEY: hub.keys.operator.path } };
  for (const name of ["session open", "hub members", "hub checkpoint"]) {
    const work = `\`${name}\` after ${length.toLocaleString("en")} checkpoints`;
    await besideFloor(bench, work, name.split(" "), { ...place, rounds: 5 });
  }
}
