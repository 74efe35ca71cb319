import { decode, encode } from "../../src/bytes.ts";
import type { Oid } from "../../src/git/hash.ts";
import type { Repository } from "../../src/git/repository.ts";
import { type Hub, openHub } from "../../src/hub/hub.ts";
import type { Draft } from "../../src/hub/kinds/kinds.ts";
import type { LogRecord } from "../../src/hub/log/judge.ts";
import { GENESIS_REF, type LogKind, logRef } from "../../src/hub/names.ts";
import { SIGNATURE_NAMESPACE, TRUST_REF } from "../../src/hub/names.ts";
import type { RevocationReason } from "../../src/hub/trust/events.ts";
import { newId, signRecord, writeGenesis, writeJoin, writeRecord } from "../../src/hub/write.ts";
import { formatJson } from "../../src/json.ts";
import { type TestKey, testKey } from "./keys.ts";
import type { Sandbox } from "./sandbox.ts";

export interface WriteOptions {
  /** The ref's present value, unless given. */
  readonly parents?: readonly Oid[];
  readonly trustHead?: Oid;
  readonly at?: Date;
  /** Changes the payload before it is signed. A field set to `undefined` is left out. */
  readonly edit?: Readonly<Record<string, unknown>>;
}

const keys = new Map<string, Promise<TestKey>>();

/** `testKey`, made once for each name. */
export function keyOf(name: string): Promise<TestKey> {
  if (!keys.has(name)) keys.set(name, testKey(name));
  return keys.get(name)!;
}

/** Writes signed records straight to their refs, as a remote with no door would take them. */
export class HubWriter {
  /** The hub's clock, which a test may set. Each record moves it on by a millisecond. */
  now = new Date();
  readonly hub: Hub;
  #repoId = "";

  private constructor(box: Sandbox, readonly repo: Repository) {
    this.hub = openHub(repo, box.context(repo.gitDir, () => this.now));
  }

  /** Gives the repository at `cwd` an identity with `operator` as admin, and these other members. */
  static async create(
    box: Sandbox,
    cwd: string,
    members: Readonly<Record<string, readonly string[]>> = {},
    { roots = ["operator"], threshold = 1 } = {},
  ): Promise<HubWriter> {
    const writer = new HubWriter(box, box.open(cwd));
    const rootKeys = await Promise.all(roots.map(keyOf));
    const { commit, repoId } = await writeGenesis(
      writer.repo.objects,
      { rootKeys: rootKeys.map(({ line }) => line), threshold },
      rootKeys.map(({ signer }) => signer),
      writer.now,
    );
    writer.#repoId = repoId;
    writer.point(GENESIS_REF, commit);
    for (const [name, rights] of Object.entries({ operator: ["repo.admin"], ...members })) {
      await writer.grant(name, rights, { by: roots });
    }
    return writer;
  }

  /** A writer for a repository that has its identity already. */
  static async open(box: Sandbox, cwd: string): Promise<HubWriter> {
    const writer = new HubWriter(box, box.open(cwd));
    writer.#repoId = (await writer.hub.requireTrust()).repoId;
    return writer;
  }

  get trustHead(): Oid {
    return this.repo.refs.get(TRUST_REF) ?? this.repo.refs.get(GENESIS_REF)!;
  }

  /** The time this many seconds from the hub's clock. */
  after(seconds: number): Date {
    return new Date(this.now.getTime() + seconds * 1000);
  }

  /** The ref of a log that does not exist yet. */
  newRef(kind: LogKind): string {
    return logRef(kind, newId(this.now));
  }

  /** Signs a record as the named keys, points the ref at it, and gives its commit. */
  async write(
    ref: string,
    by: string | readonly string[],
    draft: Draft,
    options: WriteOptions = {},
  ): Promise<Oid> {
    const tip = ref === TRUST_REF ? this.trustHead : this.repo.refs.get(ref);
    const { parents = tip ? [tip] : [], trustHead = this.trustHead, at = this.now, edit } = options;
    const placement = { ref, parents, trust: { repoId: this.#repoId, head: trustHead }, now: at };
    const unsigned = await signRecord(draft, placement, []);
    const payload = encode(formatJson({ ...JSON.parse(decode(unsigned.payload)), ...edit }));
    const signatures = await Promise.all(
      [by].flat().map(async (name) =>
        (await keyOf(name)).signer.sign(payload, SIGNATURE_NAMESPACE)
      ),
    );
    this.now = this.after(0.001);
    const record = { ...unsigned, payload, signatures };
    return this.point(ref, writeRecord(this.repo.objects, record, placement));
  }

  async grant(
    name: string,
    capabilities: readonly string[],
    options: WriteOptions & { by?: string | readonly string[]; expiresAt?: Date } = {},
  ): Promise<Oid> {
    const { fingerprint: subject, line: publicKey } = await keyOf(name);
    const expiresAt = options.expiresAt?.toISOString();
    const grant = { subject, publicKey, capabilities: [...capabilities], expiresAt };
    return this.write(
      TRUST_REF,
      options.by ?? "operator",
      { type: "trust.grant", ...grant },
      options,
    );
  }

  async revoke(
    name: string,
    reason: RevocationReason,
    options: WriteOptions & { by?: string | readonly string[]; compromisedAt?: Date } = {},
  ): Promise<Oid> {
    const subject = (await keyOf(name)).fingerprint;
    const compromisedAt = options.compromisedAt?.toISOString();
    const draft = { type: "trust.revoke", subject, reason, compromisedAt } as const;
    return this.write(TRUST_REF, options.by ?? "operator", draft, options);
  }

  /** Writes a tombstone for a commit of the log. */
  redact(ref: string, by: string, targetCommit: Oid, options?: WriteOptions): Promise<Oid> {
    const draft = { type: "event.redacted", target: "", targetCommit, reason: "leaked" } as const;
    return this.write(ref, by, draft, options);
  }

  join(ref: string, ...heads: Oid[]): Oid {
    return this.point(ref, writeJoin(this.repo.objects, heads));
  }

  /** Sets a ref, whatever it held. */
  point(name: string, to: Oid): Oid {
    this.repo.refs.update([{ name, from: this.repo.refs.get(name), to }]);
    return to;
  }

  /** What the fold makes of a commit of the log. */
  async record(ref: string, commit: Oid): Promise<LogRecord> {
    const log = ref === TRUST_REF ? await this.hub.trustLog() : await this.hub.log(ref);
    return log!.records.find((record) => record.commit === commit)!;
  }
}
