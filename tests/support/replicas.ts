import { openHub } from "../../src/hub/hub.ts";
import { type LogKind, parseLogRef } from "../../src/hub/names.ts";
import { purgeRedacted } from "../../src/hub/purge.ts";
import { enableHub, type EnableOptions } from "../../src/verbs/sync/enable.ts";
import { type Synced, syncHub, type SyncOptions } from "../../src/verbs/sync/sync.ts";
import { HubWriter, keyOf } from "./hub.ts";
import type { Sandbox } from "./sandbox.ts";

/** What an agent of these tests may do. */
export const AGENT = ["repo.read", "source.push", "hub.task", "hub.session", "hub.create-pr"];

/** A repository in the sandbox that syncs in this process, as the holder of one key. */
export class Peer {
  constructor(readonly box: Sandbox, readonly name: string, readonly key = "operator") {}

  /** A repository with a new identity, in which `claude` and `codex` are agents. */
  static async found(box: Sandbox, name: string, ...flags: string[]): Promise<Peer> {
    box.init(name, ...flags);
    await HubWriter.create(box, name, { claude: AGENT, codex: AGENT });
    return new Peer(box, name);
  }

  /** A new repository with hub sync enabled for `url`. */
  static async join(box: Sandbox, name: string, url: string, options = {}): Promise<Peer> {
    box.init(name);
    const peer = new Peer(box, name);
    await peer.enable({ remote: url, ...options });
    return peer;
  }

  /** The repository as a verb would open it now. */
  replica() {
    const [repo, context] = [this.box.open(this.name), this.box.context(this.name)];
    const signer = async () => (await keyOf(this.key)).signer;
    return { repo, context, hub: openHub(repo, context), signer };
  }

  writer(): Promise<HubWriter> {
    return HubWriter.open(this.box, this.name);
  }

  enable(options: EnableOptions) {
    return enableHub(this.replica(), { confirm: () => true, ...options });
  }

  async sync(options?: SyncOptions): Promise<Synced> {
    return (await syncHub(this.replica(), options))[0];
  }

  /** Writes the first record of a task or a session, here only, and gives the log's ref. */
  async open(kind: Exclude<LogKind, "pr">, title = "a task"): Promise<string> {
    const writer = await this.writer();
    const ref = writer.newRef(kind);
    const draft = kind === "task"
      ? { type: "task.opened", title } as const
      : { type: "session.opened", agent: { kind: "claude-code" } } as const;
    await writer.write(ref, "claude", draft);
    return ref;
  }

  /** Redacts the newest record of a log, here only. */
  async redact(ref: string): Promise<void> {
    const writer = await this.writer();
    await writer.redact(ref, "operator", writer.repo.refs.get(ref)!);
    await purgeRedacted(writer.hub, [ref]);
  }

  /** The fold of one log. */
  async state(ref: string) {
    const { kind, id } = parseLogRef(ref)!;
    const { hub } = this.replica();
    return await (kind === "task" ? hub.task(id) : kind === "pr" ? hub.pull(id) : hub.session(id));
  }

  /** The trust refs, the rules and the logs. */
  refs(prefixes = ["refs/meta/", "refs/hub/"]): Record<string, string> {
    const { refs } = this.box.open(this.name);
    const listed = prefixes.flatMap((prefix) => refs.list(prefix));
    return Object.fromEntries(listed.map(({ name, id }) => [name, id]));
  }
}
