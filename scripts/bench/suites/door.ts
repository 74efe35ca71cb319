/** The commands for members, rules and pull requests, and what the door itself costs a push. */
import { encode } from "../../../src/bytes.ts";
import { readCommit, writeCommit } from "../../../src/git/commit.ts";
import type { Oid } from "../../../src/git/hash.ts";
import { FILE_MODE, readTree, writeTree } from "../../../src/git/tree.ts";
import { logRef, parseLogRef } from "../../../src/hub/names.ts";
import { judge, precheck } from "../../../src/policy/door.ts";
import { HubWriter, keyOf } from "../../../tests/support/hub.ts";
import { type GeneratedHub, generateHub } from "../inputs/hub.ts";
import { type Bench, besideFloor, execute, type FloorOptions, interleave } from "../suite.ts";

const MAIN = "refs/heads/main";
const PUSHES = 500;

export default async function (bench: Bench): Promise<void> {
  const { box, seed, quick, waymark } = bench;
  await besideFloor(bench, "`init`", (round) => ["init", `new-${round}`]);
  for (const pulls of [10, quick ? 400 : 10_000]) {
    const hub = await generateHub(box, `pulls-${pulls}`, { pulls, seed });
    const key = ["--key", hub.keys.operator.path];
    if (pulls === 10) {
      await besideFloor(bench, "`hub init`", (n) => ["hub", "init", `new-${n}`, ...key]);
    }
    const rules = ["--protect", "main", "--approvals", "1", "--budget", "1000000000"];
    await execute(bench, [waymark, "hub", "policy", "set", hub.path, ...rules, ...key]);

    const writer = await HubWriter.open(box, hub.path);
    const at = `at ${pulls.toLocaleString("en")} pull requests`;
    await ordinaryPush(bench, writer, at);
    await commands(bench, hub, writer, at);
  }
}

async function commands(
  bench: Bench,
  hub: GeneratedHub,
  writer: HubWriter,
  at: string,
): Promise<void> {
  let pr = "";
  let edits = 0;
  const tip = (): Oid => writer.repo.refs.get(MAIN)!;

  async function propose(head: Oid): Promise<void> {
    const ref = writer.newRef("pr");
    await writer.write(ref, "claude", { type: "pr.opened", title: "A change", base: MAIN, head });
    await writer.write(ref, "reviewer", { type: "review.submitted", head, decision: "approve" });
    pr = parseLogRef(ref)!.id;
  }
  const ahead = (): Promise<void> => propose(edit(writer, tip(), "file", `${edits++}\n`));
  /** Both sides change one file, which is the dearest merge. */
  async function diverged(): Promise<void> {
    const base = edit(writer, tip(), "file", `a\nb\nc\n${edits++}\n`);
    writer.point(MAIN, edit(writer, base, "file", `A\nb\nc\n${edits - 1}\n`));
    await propose(edit(writer, base, "file", "a\nb\nc\nD\n"));
  }
  async function discussed(): Promise<void> {
    await ahead();
    const ref = logRef("pr", pr);
    await writer.write(ref, "reviewer", { type: "comment.created", body: "Why?", id: "thread" });
    const review = { type: "review.submitted", head: tip(), decision: "reject" } as const;
    await writer.write(ref, "reviewer", { ...review, id: "review" });
  }
  async function closed(): Promise<void> {
    await ahead();
    await writer.write(logRef("pr", pr), "claude", { type: "pr.closed" });
  }

  function row(
    name: string,
    args: () => string[] = () => [],
    options: FloorOptions = {},
  ): Promise<void> {
    const [, words, note] = /^([a-z -]+)(.*)$/.exec(name)!;
    const env = { WAYMARK_KEY: hub.keys.operator.path };
    return besideFloor(bench, `\`${words}\`${note} ${at}`, () => [...words.split(" "), ...args()], {
      cwd: hub.path,
      env,
      ...options,
    });
  }

  await row("hub whoami, with a budget", undefined, { atMost: 2.5 });
  await row("pr open", () => ["--title", "A change", "--head", "main"], { atMost: 2.5 });
  await row("pr review", () => [pr, "--decision", "approve"], { prepare: ahead, atMost: 2.5 });
  await row("pr check", () => [pr, "--name", "test", "--head", "current", "--status", "success"]);
  await row("pr comment", () => [pr, "--body", "Why five?"]);
  const few = { rounds: 3, warmUps: 1, prepare: discussed };
  await row("pr update", () => [pr, "--title", "A better title"], few);
  await row("pr dismiss", () => [pr, "--review", "review"], few);
  await row("pr reply", () => [pr, "--thread", "thread", "--body", "Five it is"], few);
  await row("pr resolve", () => [pr, "--thread", "thread"], few);
  await row("pr reopen-thread", () => [pr, "--thread", "thread"], few);
  await row("pr redact", () => [pr, "--target", "thread"], few);
  await row("pr close", () => [pr], few);
  await row("pr reopen", () => [pr], { ...few, prepare: closed });
  await row("pr show", () => [pr]);
  await row("pr list, the newest 50", () => ["--limit", "50"], { prepare: ahead });
  await row("pr list", undefined, { prepare: ahead });
  await row("pr merge, by fast-forward", () => [pr], { prepare: ahead });
  await row("pr merge, of one file changed twice", () => [pr], { prepare: diverged });
  for (const name of ["members", "roots", "log", "signers", "policy show", "checkpoint"]) {
    await row(`hub ${name}`);
  }
  await row("hub policy set", () => ["--approvals", "1"]);
  await row("hub grant", () => ["--subject", hub.keys.ci.publicPath, "--capability", "repo.read"]);
  await row("hub revoke", () => ["--subject", hub.keys.ci.fingerprint]);
}

/** The pre-check and the judgement of a fast-forward, beside the ref transaction that must follow. */
async function ordinaryPush(bench: Bench, writer: HubWriter, at: string): Promise<void> {
  const { hub, repo } = writer;
  const name = "refs/heads/topic";
  const from = writer.point(name, repo.refs.get(MAIN)!);
  const updates = [{ name, from, to: edit(writer, from, "file", "An edit\n") }];
  const caller = { kind: "key", subject: (await keyOf("claude")).fingerprint } as const;

  const times = await interleave([{
    async run() {
      for (let push = 0; push < PUSHES; push++) {
        await precheck(hub, caller, updates);
        const [{ refusal }] = await judge(hub, { caller, updates });
        if (refusal) throw new Error(refusal.reason);
      }
    },
  }, {
    run() {
      for (let push = 0; push < PUSHES; push++) writer.point(name, push % 2 ? from : updates[0].to);
    },
  }], { rounds: 3, warmUps: 1 });
  const [ours, theirs] = times.map((milliseconds) => 1000 * milliseconds / PUSHES);
  const work = `The door's verdict on an ordinary push ${at}`;
  bench.report({ work, beside: "moving its ref", amounts: [ours, theirs], unit: "µs" });
}

function edit({ repo: { objects } }: HubWriter, parent: Oid, name: string, text: string): Oid {
  const commit = readCommit(objects, parent);
  const others = readTree(objects, commit.tree).filter((entry) => entry.name !== name);
  const file = { mode: FILE_MODE, name, id: objects.write("blob", encode(text)) };
  const committer = { ...commit.committer, time: commit.committer.time + 1 };
  const tree = writeTree(objects, [...others, file]);
  return writeCommit(objects, { ...commit, committer, tree, parents: [parent], extra: [] });
}
