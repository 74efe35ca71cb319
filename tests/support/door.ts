import { deepEqual, equal, match } from "node:assert/strict";
import { encode } from "../../src/bytes.ts";
import { readCommit, writeCommit } from "../../src/git/commit.ts";
import type { Oid } from "../../src/git/hash.ts";
import { identityAt } from "../../src/git/identity.ts";
import type { RefUpdate } from "../../src/git/refs/store.ts";
import { FILE_MODE, readTree, writeTree } from "../../src/git/tree.ts";
import { parseLogRef, POLICY_REF } from "../../src/hub/names.ts";
import type { Caller } from "../../src/policy/caller.ts";
import { DEFAULT_RULES, type Rules } from "../../src/policy/document.ts";
import { type Batch, pass } from "../../src/policy/door.ts";
import { writePolicyCommit } from "../../src/policy/signed.ts";
import type { Verdict } from "../../src/policy/verdict.ts";
import { type Workspace, workspaceIn } from "../../src/verbs/workspace.ts";
import { HubWriter, keyOf } from "./hub.ts";
import { Sandbox } from "./sandbox.ts";

export const MAIN = "refs/heads/main";
export const TOPIC = "refs/heads/topic";

/** The members besides `operator`, who is the root and an admin. */
export const CAST: Readonly<Record<string, readonly string[]>> = {
  claude: ["repo.read", "source.push", "hub.create-pr", "hub.comment", "hub.session", "hub.task"],
  codex: ["repo.read", "source.push", "hub.create-pr", "hub.comment", "hub.session", "hub.task"],
  reviewer: ["repo.read", "hub.comment", "hub.review", "hub.approve"],
  ci: ["repo.read", "hub.check:test"],
  merger: ["repo.read", "hub.merge"],
  janitor: ["repo.read", "source.push", "source.force-push", "source.delete", "hub.redact"],
  legislator: ["repo.read", "policy.write"],
  reader: ["repo.read"],
};

/** A member over the network, perhaps with a credential that lists only `scope`. */
export async function member(name: string, scope?: readonly string[]): Promise<Caller> {
  return { kind: "key", subject: (await keyOf(name)).fingerprint, scope };
}

/** A bare repository with the whole cast and one commit on `main`, and ways to knock at its door. */
export class Doorway implements Disposable {
  readonly #open = new DisposableStack();
  #commits = 0;

  private constructor(readonly box: Sandbox, readonly writer: HubWriter) {
    this.#open.use(box);
    this.#open.use(writer.hub);
  }

  static async create(rules?: Partial<Rules>, ...initFlags: string[]): Promise<Doorway> {
    const box = new Sandbox();
    box.init("project", "--bare", ...initFlags);
    const door = new Doorway(box, await HubWriter.create(box, "project", CAST));
    door.writer.point(MAIN, door.commit([], { "README.md": "A project\n" }));
    if (rules) door.writer.point(POLICY_REF, await door.rules(rules));
    return door;
  }

  get main(): Oid {
    return this.tip(MAIN)!;
  }

  tip(ref: string): Oid | null {
    return this.writer.repo.refs.get(ref);
  }

  /** Writes a commit whose tree is its first parent's with these files changed. It moves no ref. */
  commit(parents: readonly Oid[], files: Record<string, string> = {}, message = "Work\n"): Oid {
    const { objects } = this.writer.repo;
    const before = parents.length > 0
      ? readTree(objects, readCommit(objects, parents[0]).tree)
      : [];
    const tree = writeTree(objects, [
      ...before.filter(({ name }) => !(name in files)),
      ...Object.entries(files).map(([name, text]) => (
        { mode: FILE_MODE, name, id: objects.write("blob", encode(text)) }
      )),
    ]);
    const author = identityAt("Dev", "dev@example.com", new Date(1e12 + 1000 * this.#commits++));
    return writeCommit(objects, { tree, parents, author, committer: author, message });
  }

  /** Writes a commit of rules on top of those in force. It moves no ref. */
  async rules(rules: Partial<Rules>, by: string | null = "operator"): Promise<Oid> {
    const { repo, hub, now } = this.writer;
    const signing = by
      ? { trust: await hub.requireTrust(), signer: (await keyOf(by)).signer }
      : undefined;
    const issue = { parent: this.tip(POLICY_REF), now, signing };
    return writePolicyCommit(repo.objects, { ...DEFAULT_RULES, ...rules }, issue);
  }

  /** Opens a pull request for `main` as claude, past the door, and gives its ref and id. */
  async propose(head: Oid, base: string = MAIN): Promise<{ ref: string; id: string }> {
    const ref = this.writer.newRef("pr");
    await this.writer.write(ref, "claude", { type: "pr.opened", title: "A change", base, head });
    return { ref, id: parseLogRef(ref)!.id };
  }

  /** As `propose`, with the reviewer's approval and a passing `test`. */
  async ready(head: Oid): Promise<{ ref: string; id: string }> {
    const pull = await this.propose(head);
    await this.writer.write(pull.ref, "reviewer", {
      type: "review.submitted",
      head,
      decision: "approve",
    });
    await this.writer.write(pull.ref, "ci", {
      type: "check.completed",
      head,
      name: "test",
      status: "success",
    });
    return pull;
  }

  /** The update that would take a ref from where it is to `to`. */
  move(name: string, to: Oid | null): RefUpdate {
    return { name, from: this.tip(name), to };
  }

  /** Lets `work` move a ref, puts the ref back, and gives that move as an update. */
  async offer(name: string, work: () => unknown): Promise<RefUpdate> {
    const from = this.tip(name);
    await work();
    const to = this.tip(name);
    this.writer.repo.refs.update([{ name, from: to, to: from }]);
    return { name, from, to };
  }

  async pass(
    by: string | Caller,
    updates: readonly RefUpdate[],
    options: Partial<Batch> = {},
  ): Promise<readonly Verdict[]> {
    const caller = typeof by === "string" ? await member(by) : by;
    return pass(this.writer.hub, { caller, updates, ...options });
  }

  /** Asserts that the door takes these updates, and that the refs have moved. */
  async takes(by: string | Caller, ...updates: RefUpdate[]): Promise<void> {
    const verdicts = await this.pass(by, updates);
    deepEqual(verdicts.flatMap(({ refusal }) => refusal ?? []), []);
    for (const { name, to } of updates) equal(this.tip(name), to);
  }

  /** Asserts that a rule refuses this update, with a way forward, and that the ref has not moved. */
  async refuses(by: string | Caller, update: RefUpdate, rule: string, reason = /./): Promise<void> {
    const before = this.tip(update.name);
    const [{ refusal }] = await this.pass(by, [update]);
    equal(refusal?.rule, rule, refusal?.reason);
    match(refusal!.reason, reason);
    match(refusal!.hint, /\w/);
    equal(this.tip(update.name), before);
  }

  /** A workspace with a member's key, on the hub's clock. */
  async as(name: string): Promise<Workspace> {
    const { repo, hub } = this.writer;
    return this.#open.use(workspaceIn(repo, hub.context, { key: (await keyOf(name)).text }));
  }

  [Symbol.dispose](): void {
    this.#open.dispose();
  }
}
