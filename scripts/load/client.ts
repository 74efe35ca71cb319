import { encode } from "../../src/bytes.ts";
import { failure, WaymarkError } from "../../src/errors.ts";
import { writeCommit } from "../../src/git/commit.ts";
import type { Oid } from "../../src/git/hash.ts";
import { branchRef } from "../../src/git/refs/name.ts";
import { initRepository } from "../../src/git/repository.ts";
import { writeFiles } from "../../src/git/tree.ts";
import { byHub } from "../../src/hub/write.ts";
import { contains } from "../../src/sync/ancestry.ts";
import { connect } from "../../src/sync/connect.ts";
import { remoteNamed } from "../../src/transport/remote.ts";
import type { Transport } from "../../src/transport/transport.ts";
import { enableHub } from "../../src/verbs/sync/enable.ts";
import { claimTask } from "../../src/verbs/task/claim.ts";
import { openTask } from "../../src/verbs/task/write.ts";
import { openWorkspace, type Workspace } from "../../src/verbs/workspace.ts";
import type { Sandbox } from "../../tests/support/sandbox.ts";

/** Longer than any run, so that a second winner is never a rightful one. */
const LEASE_SECONDS = 7 * 86_400;

/** What the hub has acknowledged, to all clients. */
export class Tally {
  /** The newest commit that each branch was told it has. */
  readonly branches = new Map<string, Oid>();
  /** The keys that were told they hold each task. */
  readonly winners = new Map<string, string[]>();
  newestTask?: string;
  readonly done = new Map<string, number>();
  readonly errors: string[] = [];

  count(what: string): void {
    this.done.set(what, (this.done.get(what) ?? 0) + 1);
  }
}

interface Terms {
  readonly name: string;
  /** The private key's text. */
  readonly key: string;
  readonly url: string;
  readonly tally: Tally;
  readonly random: () => number;
}

/** One agent, with its own key, repository and branch, using the verbs that the commands use. */
export class Client {
  /** The tips that it has fetched, by branch. */
  readonly #fetched = new Map<string, Oid>();

  private constructor(readonly workspace: Workspace, readonly terms: Terms) {}

  static async join(box: Sandbox, terms: Terms): Promise<Client> {
    const path = box.path("clients", terms.name);
    initRepository(path)[Symbol.dispose]();
    // A verb only warns of a write that it could not publish. Here that is an error.
    const context = { ...box.context(path), warn: (text: string) => terms.tally.errors.push(text) };
    {
      using fresh = openWorkspace(context, { key: terms.key });
      await enableHub(fresh, { remote: terms.url, confirm: () => true });
    }
    return new Client(openWorkspace(context, { key: terms.key }), terms);
  }

  /** Does one thing, chosen at random. */
  act(): Promise<void> {
    const draw = this.terms.random();
    if (draw < 0.4) return this.#push();
    if (draw < 0.7) return this.#fetch();
    return draw < 0.95 && this.terms.tally.newestTask ? this.#claim() : this.#open();
  }

  async #push(): Promise<void> {
    const { name, tally } = this.terms;
    const { objects } = this.workspace.repo;
    const branch = branchRef(name);
    const from = tally.branches.get(branch) ?? null;
    const text = crypto.getRandomValues(new Uint8Array(1024)).toHex();
    const to = writeCommit(objects, {
      tree: writeFiles(objects, { "work.txt": encode(text) }),
      parents: from ? [from] : [],
      ...byHub(new Date()),
      message: "Work\n",
    });
    const [{ status, reason }] = await (await this.#connect()).push([{ name: branch, from, to }]);
    if (status !== "ok") throw failure(`the push of ${branch} was ${status}: ${reason}`);
    tally.branches.set(branch, to);
    tally.count("pushes");
  }

  /** Fetches a branch, which must hold all that had been acknowledged when it was asked for. */
  async #fetch(): Promise<void> {
    const { tally, random } = this.terms;
    const branches = [...tally.branches];
    if (branches.length === 0) return;
    const [name, acknowledged] = branches[Math.floor(random() * branches.length)];
    const transport = await this.#connect();
    const id = (await transport.listRefs([name])).get(name);
    const had = this.#fetched.get(name);
    if (id && id !== had) await transport.fetch([{ name, id }], { haves: had ? [had] : [] });
    if (!id || !contains(this.workspace.repo, id, acknowledged)) {
      throw failure(`a fetch of ${name} lacked the acknowledged ${acknowledged}`);
    }
    this.#fetched.set(name, id);
    tally.count("fetches");
  }

  async #open(): Promise<void> {
    const { tally } = this.terms;
    const { task } = await openTask(this.workspace, { title: "Work" });
    tally.winners.set(task, []);
    tally.newestTask = task;
    tally.count("tasks opened");
  }

  /** Everyone goes for the newest task, so most claims are races. */
  async #claim(): Promise<void> {
    const { tally } = this.terms;
    const task = tally.newestTask!;
    const { fingerprint } = (await this.workspace.signer()).publicKey;
    try {
      await claimTask(this.workspace, task, { ttl: LEASE_SECONDS });
      tally.winners.get(task)!.push(fingerprint);
      tally.count("claims won");
    } catch (error) {
      if (!(error instanceof WaymarkError && error.message.includes("is held by"))) throw error;
      tally.count("claims lost");
    }
  }

  #connect(): Promise<Transport> {
    return connect(this.workspace, remoteNamed(this.workspace.repo.config, "origin"));
  }
}
