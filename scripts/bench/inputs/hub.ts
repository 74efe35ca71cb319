import { v7 } from "uuid";
import { encode } from "../../../src/bytes.ts";
import { writeCommit } from "../../../src/git/commit.ts";
import type { Oid } from "../../../src/git/hash.ts";
import { Quarantine } from "../../../src/git/objects/quarantine.ts";
import type { RefUpdate } from "../../../src/git/refs/store.ts";
import { branchRef } from "../../../src/git/refs/name.ts";
import { writeFiles } from "../../../src/git/tree.ts";
import type { Draft } from "../../../src/hub/kinds/kinds.ts";
import { LOG_KINDS, type LogKind, logRef } from "../../../src/hub/names.ts";
import { byHub, signRecord, writeRecord } from "../../../src/hub/write.ts";
import { HubWriter, keyOf } from "../../../tests/support/hub.ts";
import { type TestKeyFile, writeTestKey } from "../../../tests/support/keys.ts";
import type { Sandbox } from "../../../tests/support/sandbox.ts";
import { seeded } from "../suite.ts";

export interface HubSize {
  /** Two records each. Session `n` produces a commit for the branch `work-n`. */
  readonly sessions?: number;
  /** Half are free, a quarter held and a quarter closed. Every hundredth is the next ones' parent. */
  readonly tasks?: number;
  /** Each is on `main`, and has a check. A third are approved too, and a third closed. */
  readonly pulls?: number;
  readonly seed?: number;
}

const AGENT = [
  "repo.read",
  "source.push",
  "hub.create-pr",
  "hub.comment",
  "hub.session",
  "hub.task",
];
const MEMBERS = {
  operator: ["repo.admin"],
  claude: AGENT,
  codex: AGENT,
  reviewer: ["repo.read", "hub.comment", "hub.review", "hub.approve", "hub.merge"],
  ci: ["repo.read", "hub.check:test"],
};
type Role = keyof typeof MEMBERS;

export interface GeneratedHub {
  /** A bare repository, with one commit on `main`. */
  readonly path: string;
  readonly keys: Readonly<Record<Role, TestKeyFile>>;
  /** The ids of each kind, oldest first. */
  readonly ids: Readonly<Record<LogKind, readonly string[]>>;
  /** How many signed events the logs hold. */
  readonly records: number;
}

type Story = readonly (readonly [Role, Draft])[];

const WORDS = ("retry parser cache token branch review index timeout config upload schema queue " +
  "handler migrate flaky docs login export limit session").split(" ");
const SPAN_MS = 30 * 86_400_000;
const AT_ONCE = 64;

/** Makes a bare repository in the sandbox with a month of hub history, in one pack. */
export async function generateHub(
  box: Sandbox,
  name: string,
  size: HubSize,
): Promise<GeneratedHub> {
  const path = box.init(name, "--bare");
  const { repo, hub } = await HubWriter.create(box, name, MEMBERS);
  const trust = await hub.requireTrust();
  const random = seeded(size.seed ?? 1);
  const start = Date.now() - SPAN_MS;
  using objects = new Quarantine(repo);

  const commitOf = (text: string, parents: Oid[]): Oid => {
    const tree = writeFiles(objects, { "README.md": encode(`${text}\n`) });
    return writeCommit(objects, { tree, parents, ...byHub(new Date(start)), message: `${text}\n` });
  };
  const main = commitOf("Start", []);
  const updates: RefUpdate[] = [{ name: branchRef("main"), from: null, to: main }];
  const counts = { session: size.sessions ?? 0, task: size.tasks ?? 0, pr: size.pulls ?? 0 };
  const ids: Record<LogKind, string[]> = { session: [], task: [], pr: [] };
  const stories = storiesOf(random, ids, (text) => commitOf(text, [main]));
  let records = 0;

  function idAt(msecs: number): string {
    return v7({ msecs, random: Uint8Array.from({ length: 16 }, () => random() * 256) });
  }
  async function tell(ref: string, story: Story, now: Date): Promise<void> {
    let parents: Oid[] = [];
    for (
      const [role, draft] of story.map(([role, draft]) =>
        [role, { ...draft, id: idAt(+now) }] as const
      )
    ) {
      const placement = { ref, parents, trust, now };
      const signed = await signRecord(draft, placement, [(await keyOf(role)).signer]);
      parents = [writeRecord(objects, signed, placement)];
    }
    records += story.length;
    updates.push({ name: ref, from: null, to: parents[0] });
  }

  for (const kind of LOG_KINDS) {
    const telling: Promise<void>[] = [];
    for (let n = 0; n < counts[kind]; n++) {
      const now = new Date(start + Math.floor(SPAN_MS * n / counts[kind]));
      ids[kind].push(idAt(now.getTime()));
      telling.push(tell(logRef(kind, ids[kind][n]), stories[kind](n), now));
      if (telling.length === AT_ONCE) await Promise.all(telling.splice(0));
    }
    await Promise.all(telling);
  }
  objects.admit();
  repo.refs.update(updates);

  Deno.mkdirSync(box.path("keys"), { recursive: true });
  const keys = await Promise.all(
    Object.keys(MEMBERS).map(async (role) => [role, await writeTestKey(box.path("keys"), role)]),
  );
  return { path, keys: Object.fromEntries(keys), ids, records };
}

function storiesOf(
  random: () => number,
  ids: Readonly<Record<LogKind, readonly string[]>>,
  commit: (text: string) => Oid,
): Record<LogKind, (n: number) => Story> {
  const words = (count: number): string =>
    Array.from({ length: count }, () => WORDS[Math.floor(random() * WORDS.length)]).join(" ");
  const agentOf = (n: number): Role => n % 2 === 0 ? "claude" : "codex";
  const nextYear = new Date(Date.now() + 365 * 86_400_000).toISOString();
  return {
    session: (n) => [
      [agentOf(n), {
        type: "session.opened",
        agent: { kind: agentOf(n) },
        prompt: words(30),
      }],
      [agentOf(n), {
        type: "session.produced",
        commits: [Uint8Array.from({ length: 20 }, () => random() * 256).toHex()],
        refs: [branchRef(`work-${n}`)],
        note: `gotcha: ${words(3)}`,
        usage: { inputTokens: Math.floor(random() * 90_000), outputTokens: n % 9000 },
      }],
    ],
    task(n) {
      const parent = n % 100 === 0 ? undefined : ids.task[n - n % 100];
      const opened = {
        type: "task.opened",
        title: words(5),
        description: words(12),
        parent,
      } as const;
      const then: Story[] = [
        [],
        [[agentOf(n >> 2), { type: "task.claimed", expiresAt: nextYear }]],
        [],
        [["operator", { type: "task.closed", outcome: "completed" }]],
      ];
      return [["operator", opened], ...then[n % 4]];
    },
    pr(n) {
      const head = commit(`Change ${n}`);
      const then: Story[] = [
        [],
        [["reviewer", { type: "review.submitted", head, decision: "approve" }]],
        [[agentOf(n), { type: "pr.closed" }]],
      ];
      return [
        [agentOf(n), { type: "pr.opened", title: words(5), base: "main", head }],
        ["ci", { type: "check.completed", head, name: "test", status: "success" }],
        ...then[n % 3],
      ];
    },
  };
}
