import type { Cache } from "../cache/cache.ts";
import { failure, notFound } from "../errors.ts";
import type { Oid } from "../git/hash.ts";
import type { Repository } from "../git/repository.ts";
import { Histories } from "./histories.ts";
import { KINDS, type Logs } from "./kinds/kinds.ts";
import { type Added, flawsOf, judgeAdded } from "./log/arrival.ts";
import type { AnyEvent } from "./log/events.ts";
import { foldLog, type Log } from "./log/fold.ts";
import type { History } from "./log/history.ts";
import type { Arrival } from "./log/judge.ts";
import type { Kind } from "./log/kind.ts";
import { type LogKind, logRef, parseLogRef, TRUST_REF } from "./names.ts";
import { foldTail, rememberTail, type SessionAt, type Tail, tailOf } from "./tail.ts";
import { TrustReader } from "./trust/reader.ts";
import type { Trust, TrustLog } from "./trust/trust.ts";

/** Reads and folds single logs. Each costs the records that it has not seen before. */
export class LogReader {
  readonly histories: Histories;
  readonly #trust: TrustReader;
  readonly #folds = new WeakMap<History, { readonly trust: Trust; readonly log: Log }>();
  /** For each session that arrived here, what stores its tail once the door has let it in. */
  readonly #tails = new Map<string, () => void>();

  /** A reader with a `base` is of a preview, which sees objects that may yet be refused. */
  constructor(readonly repo: Repository, readonly cache: Cache, base?: LogReader) {
    this.histories = new Histories(repo, cache, base?.histories);
    this.#trust = new TrustReader(this.histories, base && base.#trust);
  }

  /** Null if the repository has no genesis. */
  trust(): Promise<Trust | null> {
    return this.#trust.read();
  }

  async trustLog(): Promise<TrustLog> {
    const trust = await this.requireTrust();
    return { trust, records: await this.#trust.recordsOf(trust) };
  }

  async requireTrust(): Promise<Trust> {
    const trust = await this.trust();
    if (trust === null) throw noIdentity();
    return trust;
  }

  /** Null if there is no such ref. */
  async log<K extends LogKind>(kind: K, id: string): Promise<Logs[K] | null> {
    const tip = this.repo.refs.get(logRef(kind, id));
    return tip === null ? null : await this.fold({ kind, id, tip }, await this.requireTrust());
  }

  /** What it takes to add to a session. */
  async tail(session: SessionAt): Promise<Tail> {
    const { id, tip } = session;
    const short = await foldTail(session, null);
    if (short?.added.length === 0) return short.tail;
    let tail = short?.tail;
    if (tail === undefined) {
      const log = await this.fold({ kind: "session", id, tip }, session.trust);
      tail = tailOf(log, await this.histories.read(log.ref, tip));
      // The door must notice if a payload that is gone comes back.
      if (log.state.redacted.length + log.state.unreadable.length > 0) return tail;
    }
    rememberTail(session, tail);
    return tail;
  }

  /** Folds a log at any tip. In a `sweep` over many logs, it stores none of their records. */
  async fold<K extends LogKind>(
    { kind, id, tip }: { readonly kind: K; readonly id: string; readonly tip: Oid },
    trust: Trust,
    { sweep = false } = {},
  ): Promise<Logs[K]> {
    const history = await this.histories.read(logRef(kind, id), tip, { sweep });
    let folded = this.#folds.get(history);
    if (folded?.trust !== trust) {
      const log = foldLog(rulesOf(kind), { id, history, trust, arrival: null });
      this.#folds.set(history, folded = { trust, log });
    }
    return folded.log as Logs[K];
  }

  /** Judges what the ref's value here adds to `from`. Throws if it is no log, or over a limit. */
  async arrival(ref: string, arrival: Arrival): Promise<Added> {
    const trust = await this.requireTrust();
    const tip = this.repo.refs.get(ref);
    const name = parseLogRef(ref);
    if (tip === null || (!name && ref !== TRUST_REF)) throw notFound(`${ref} is not a log`);
    if (!name) return await this.#trust.arrival({ genesis: trust.genesis, head: tip }, arrival);

    if (name.kind === "session" && arrival.from !== null) {
      const session = { repo: this.repo, trust, id: name.id, tip };
      const short = await foldTail(session, arrival);
      if (short) {
        this.#tails.set(ref, () => rememberTail(session, short.tail));
        return short;
      }
    }
    const history = await this.histories.read(ref, tip);
    const judged = judgeAdded(rulesOf(name.kind), { id: name.id, history, trust, arrival });
    return { ...judged, flaws: flawsOf(history, arrival.from, null) };
  }

  /** Takes over what a preview has read of a log, now that the log is as the preview saw it. */
  adopt(ref: string, preview: LogReader): void {
    this.histories.adopt(ref, preview.histories);
    preview.#tails.get(ref)?.();
  }
}

function rulesOf(kind: LogKind): Kind<AnyEvent, unknown> {
  return KINDS[kind] as Kind<AnyEvent, unknown>;
}

/** The error for hub work in a repository that has no genesis. */
export function noIdentity(): Error {
  return failure(
    "this repository has no hub identity",
    "make one with `waymark hub init --key FILE`, or in a clone fetch it with `waymark hub enable`",
  );
}
