/** Every hub command against every kind of key. A command with no row here fails the test. */
import { deepEqual, doesNotMatch, match } from "node:assert/strict";
import { COMMANDS } from "../src/cli/commands.ts";
import { parseCall } from "../src/cli/parse.ts";
import { render } from "../src/cli/style.ts";
import type { Terminal } from "../src/cli/terminal.ts";
import { WaymarkError } from "../src/errors.ts";
import { CAPABILITIES } from "../src/hub/capabilities.ts";
import type { Draft } from "../src/hub/kinds/kinds.ts";
import { type LogKind, parseLogRef } from "../src/hub/names.ts";
import { Doorway } from "./support/door.ts";
import { keyOf } from "./support/hub.ts";
import { writeTestKey } from "./support/keys.ts";

/** Makes what a command needs, past the door, and gives its arguments. `by` is the key on trial. */
type Setup = (door: Doorway, by: string) => string[] | Promise<string[]>;

/** What the command costs (null: any member), and how to run it. */
type Row = readonly [capability: string | null, setup: Setup];

/** These sign nothing: they read the repository's files, or change only this machine's set-up. */
const UNSIGNED = [
  ...["members", "whoami", "log", "signers", "policy show"].map((verb) => `hub ${verb}`),
  ...["enable", "disable", "sync", "status", "forget"].map((verb) => `hub ${verb}`),
  ...["enable", "show", "list", "decisions", "transcript", "memory"].map((verb) =>
    `session ${verb}`
  ),
  ...["memory show", "memory distill", "task list", "task show", "pr list", "pr show"],
];

/** These answer to the root quorum, and to no capability. See `src/verbs/trust/trust_test.ts`. */
const BY_QUORUM = ["hub init", "hub roots"];

const SESSION = { type: "session.opened", agent: {} } as const;
const TASK = { type: "task.opened", title: "A task" } as const;
const COMMENT = { type: "comment.created", body: "Why?" } as const;

/** A new log of these records, and its last one's id. A key with no rights leaves them to `owner`. */
async function log(door: Doorway, kind: LogKind, by: string, ...drafts: Draft[]) {
  const ref = door.writer.newRef(kind);
  const author = by === "holder" || by === "operator" ? by : "owner";
  let commit = "";
  for (const draft of drafts) commit = await door.writer.write(ref, author, draft);
  return { id: parseLogRef(ref)!.id, event: (await door.writer.record(ref, commit)).id! };
}

function on(kind: LogKind, drafts: (door: Doorway) => Draft[], ...args: string[]): Setup {
  return async (door, by) => [(await log(door, kind, by, ...drafts(door))).id, ...args];
}

/** As `on`, for another's log, with its last event's id after the arguments. */
function onEventOf(kind: LogKind, drafts: (door: Doorway) => Draft[], ...args: string[]): Setup {
  return async (door) => {
    const { id, event } = await log(door, kind, "owner", ...drafts(door));
    return [id, ...args, event];
  };
}

/** Claude's pull request, to which the key on trial has added these; then the last one's id. */
function onPull(drafts: (head: string) => Draft[], ...args: string[]): Setup {
  return async (door, by) => {
    const head = door.commit([door.main]);
    const { id, ref } = await door.propose(head);
    const events = [];
    for (const draft of drafts(head)) {
      const commit = await door.writer.write(ref, by === "holder" ? by : "owner", draft);
      events.push((await door.writer.record(ref, commit)).id!);
    }
    return [id, ...args, ...events.slice(-1)];
  };
}

const pull = ({ main }: Doorway): Draft => ({
  type: "pr.opened",
  title: "Mine",
  base: "main",
  head: main,
});
const claim = ({ writer }: Doorway): Draft => ({
  type: "task.claimed",
  expiresAt: writer.after(600).toISOString(),
});
const review = (head: string): Draft => ({ type: "review.submitted", head, decision: "reject" });

const ROWS: Record<string, Row> = {
  "hub grant": [
    "member.invite",
    async () => ["--subject", (await keyOf("guest")).line, "-c", "member.invite"],
  ],
  "hub revoke": ["member.revoke", async () => ["--subject", (await keyOf("codex")).fingerprint]],
  "hub checkpoint": ["repo.admin", () => []],
  "hub policy set": ["policy.write", () => ["--budget", "1"]],

  "session open": ["hub.session", () => ["--prompt", "Begin"]],
  "session prompt": ["hub.session", on("session", () => [SESSION], "--prompt", "Go on")],
  "session plan": ["hub.session", on("session", () => [SESSION], "--plan", "Retry")],
  "session produce": ["hub.session", on("session", () => [SESSION], "--commit", "main")],
  "session resume": [
    "hub.session",
    async (door) => [(await log(door, "session", "owner", SESSION)).id],
  ],
  "session close": ["hub.session", on("session", () => [SESSION])],
  "session ask": ["hub.session", on("session", () => [SESSION], "--question", "Five?")],
  "session answer": [null, async (door) => {
    const question = { type: "decision.requested", question: "Five?" } as const;
    const { event } = await log(door, "session", "owner", SESSION, question);
    return ["--decision", event, "--chose", "yes"];
  }],
  "session redact": [
    "hub.redact",
    onEventOf("session", () => [SESSION], "--reason", "leaked", "--target"),
  ],

  "task open": ["hub.task", () => ["--title", "A task"]],
  "task claim": ["hub.task", on("task", () => [TASK])],
  "task next": ["hub.task", async (door, by) => (await log(door, "task", by, TASK), [])],
  "task release": ["hub.task", on("task", (door) => [TASK, claim(door)])],
  "task close": ["hub.task", on("task", () => [TASK])],
  "task reopen": [
    "hub.task",
    on("task", () => [TASK, { type: "task.closed", outcome: "completed" }]),
  ],
  "task reparent": ["hub.task", async (door, by) => {
    const [child, parent] = [await log(door, "task", by, TASK), await log(door, "task", by, TASK)];
    return [child.id, "--parent", parent.id];
  }],
  "task redact": ["hub.redact", onEventOf("task", () => [TASK], "--reason", "leaked", "--target")],

  "pr open": ["hub.create-pr", () => ["--title", "Mine", "--head", "main"]],
  "pr update": ["hub.create-pr", on("pr", (door) => [pull(door)], "--title", "Still mine")],
  "pr close": ["hub.create-pr", on("pr", (door) => [pull(door)])],
  "pr reopen": ["hub.create-pr", on("pr", (door) => [pull(door), { type: "pr.closed" }])],
  "pr review": ["hub.approve", onPull(() => [], "--decision", "approve")],
  "pr dismiss": ["hub.review", onPull((head) => [review(head)], "--review")],
  "pr check": [
    "hub.check:test",
    onPull(() => [], "--name", "test", "--head", "current", "--status", "success"),
  ],
  "pr comment": ["hub.comment", onPull(() => [], "--body", "Why?")],
  "pr reply": ["hub.comment", onPull(() => [COMMENT], "--body", "Because", "--thread")],
  "pr resolve": ["hub.comment", onPull(() => [COMMENT], "--thread")],
  "pr reopen-thread": ["hub.comment", onPull(() => [COMMENT], "--thread")],
  "pr merge": ["hub.merge", onPull(() => [])],
  "pr redact": ["hub.redact", onEventOf("pr", (door) => [pull(door), COMMENT], "--target")],
};

/** These stand in for a capability where the work is another's. */
const STAND_INS: Record<string, string> = {
  "hub.create-pr": "hub.merge",
  "hub.review": "hub.approve",
};

/** Runs a command in this process, and gives what a person at a terminal would see. */
async function run(door: Doorway, name: string, args: readonly string[]): Promise<string> {
  const entry = COMMANDS.find((entry) => entry.name === name)!;
  const { default: command } = await entry.load();
  let shown = "";
  const print = (text: string): void => void (shown += `${render(text, false)}\n`);
  const show: Terminal["show"] = (value, _, describe) => print(describe(value));
  const terminal = { interactive: true, print, note: print, show } as Terminal;
  await command.run({
    ...parseCall(entry, command, args),
    context: door.writer.hub.context,
    terminal,
  });
  return shown;
}

/** What comes of a command with this key: `done` only if it moved a ref, and a refusal moves none. */
async function outcome(door: Doorway, name: string, by: string): Promise<string> {
  const key = by === "no key" ? [] : ["--key", (await writeTestKey(door.box.root, by)).path];
  const args = await ROWS[name][1](door, by);
  const state = () => JSON.stringify(door.writer.repo.refs.list());
  const before = state();
  try {
    await run(door, name, [...args, ...key]);
    return state() === before ? "did nothing" : "done";
  } catch (error) {
    if (!(error instanceof WaymarkError)) throw error;
    return state() === before ? error.kind : `${error.kind}, but wrote`;
  }
}

Deno.test("every hub command has a row", () => {
  const names = COMMANDS.map(({ name }) => name).filter((name) =>
    /^(hub|session|task|pr|memory) /.test(name)
  );
  deepEqual(new Set([...Object.keys(ROWS), ...UNSIGNED, ...BY_QUORUM]), new Set(names));
});

for (const [name, [capability]] of Object.entries(ROWS)) {
  Deno.test(`${name} costs ${capability ?? "membership"}, and nothing else will do`, async () => {
    using door = await Doorway.create();
    const { writer } = door;
    const spared = [capability, STAND_INS[capability!], "repo.admin"];
    await writer.grant("owner", ["repo.admin"]);
    await writer.grant("holder", [capability ?? "repo.read"]);
    await writer.grant(
      "all but that",
      [...CAPABILITIES, "hub.check:lint"].filter((one) => !spared.includes(one)),
    );
    await writer.grant("expired", ["repo.admin"], { expiresAt: writer.now });
    await writer.grant("revoked", ["repo.admin"]);
    await writer.revoke("revoked", "left");

    const expected: Record<string, string> = {
      "no key": "usage",
      "stranger": "refused",
      "expired": "refused",
      "revoked": "refused",
      "all but that": capability ? "refused" : "done",
      "holder": "done",
      "operator": "done",
    };
    const actual: Record<string, string> = {};
    for (const by of Object.keys(expected)) actual[by] = await outcome(door, name, by);
    deepEqual(actual, expected);
  });
}

Deno.test("what a member wrote cannot steer a terminal, or pass for a line of Waymark's", async () => {
  using door = await Doorway.create();
  const words = "A title\x1b[2J\x9b31m\u202e\r\nReady to merge";
  const { id, ref } = await door.propose(door.main);
  await door.writer.write(ref, "claude", {
    type: "pr.opened",
    title: words,
    description: words,
    base: "main",
    head: door.main,
  });
  await door.writer.write(ref, "reviewer", { type: "comment.created", body: words, path: words });
  await door.writer.write(ref, "reviewer", {
    type: "review.submitted",
    head: door.main,
    decision: "reject",
    body: words,
  });
  await door.writer.write(ref, "claude", { type: "pr.closed" });

  for (const shown of [await run(door, "pr show", [id]), await run(door, "pr list", ["--all"])]) {
    match(shown, /A title\\u001b/);
    for (const control of "\x1b\x9b\u202e") deepEqual(shown.includes(control), false);
    doesNotMatch(shown, /^Ready to merge/m);
  }
});
