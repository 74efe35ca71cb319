import type { Cache } from "../cache/cache.ts";
import { failure, notFound, WaymarkError } from "../errors.ts";
import type { Oid } from "../git/hash.ts";
import { DamagedPack } from "../git/object.ts";
import type { Repository } from "../git/repository.ts";
import { recallRecords, rememberRecords } from "./index/records.ts";
import { eventsOf, KINDS, type Logs } from "./kinds/kinds.ts";
import { type Added, addedTo, flawsOf, judgeAdded } from "./log/arrival.ts";
import type { AnyEvent } from "./log/events.ts";
import { foldLog, type Log } from "./log/fold.ts";
import {
  type History,
  historyOf,
  type HistoryRecord,
  type Known,
  readHistory,
} from "./log/history.ts";
import type { Arrival } from "./log/judge.ts";
import type { Kind } from "./log/kind.ts";
import { GENESIS_REF, type LogKind, logRef, parseLogRef, TRUST_REF } from "./names.ts";
import { foldTail, rememberTail, type Tail, tailOf } from "./tail.ts";
import type { TrustEvent } from "./trust/events.ts";
import { foldTrust } from "./trust/fold.ts";
import { type Genesis, readGenesis } from "./trust/genesis.ts";
import { recallTrust, rememberTrust } from "./trust/snapshot.ts";
import type { Trust } from "./trust/trust.ts";

/** So few commits are read from git sooner than the index opens, and are not worth storing. */
const FEW = 6;

/** How many histories stay in memory, for a process that reads the same logs again and again. */
const HISTORIES_KEPT = 64;

/** Reads and folds single logs. Each costs the records that it has not seen before. */
export class LogReader {
  readonly #histories = new Map<string, History>();
  readonly #folds = new WeakMap<History, { readonly trust: Trust; readonly log: Log }>();
  /** For each session that arrived here, what stores its tail once the door has let it in. */
  readonly #tails = new Map<string, () => void>();
  #genesis?: Genesis;
  #trust?: Trust;
  #previewed?: Promise<Trust | null>;

  /** A reader with a `base` sees objects that may yet be refused, and stores nothing it reads. */
  constructor(readonly repo: Repository, readonly cache: Cache, readonly base?: LogReader) {}

  /** Null if the repository has no genesis. A preview is of one moment, and so reads it once. */
  trust(): Promise<Trust | null> {
    return this.base ? this.#previewed ??= this.#readTrust() : this.#readTrust();
  }

  async #readTrust(): Promise<Trust | null> {
    const commit = this.repo.refs.get(GENESIS_REF);
    if (commit === null) return null;
    const head = this.repo.refs.get(TRUST_REF) ?? commit;
    const same = [this.#trust, this.base && this.base.#trust].find((trust) =>
      trust?.genesis === commit && trust.head === head
    );
    if (same) return same;
    const recalled = recallTrust(this.repo, commit, head);
    if (recalled) return this.#trust = recalled;

    const [genesis, history] = await Promise.all([
      this.#genesisAt(commit),
      head === commit ? historyOf([]) : this.#history(TRUST_REF, head),
    ]);
    const trust = foldTrust(genesis, history as History<TrustEvent>);
    if (!this.base) rememberTrust(this.repo, trust);
    return this.#trust = trust;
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

  /** As `log`, for a reader that only passes through, and that one broken log must not stop. */
  async logUnlessBroken<K extends LogKind>(kind: K, id: string): Promise<Logs[K] | null> {
    try {
      return await this.log(kind, id);
    } catch (error) {
      if (error instanceof WaymarkError && !(error instanceof DamagedPack)) return null;
      throw error;
    }
  }

  /** What it takes to add to a session; null if there is no such ref. */
  async tail(id: string): Promise<Tail | null> {
    const ref = logRef("session", id);
    const tip = this.repo.refs.get(ref);
    if (tip === null) return null;
    const session = { repo: this.repo, trust: await this.requireTrust(), id, tip };
    const short = await foldTail(session, null);
    if (short?.added.length === 0) return short.tail;
    let tail = short?.tail;
    if (tail === undefined) {
      const log = await this.fold({ kind: "session", id, tip }, session.trust);
      tail = tailOf(log, await this.#history(ref, tip));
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
    const history = await this.#history(logRef(kind, id), tip, sweep);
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

    const { from } = arrival;
    if (name?.kind === "session" && from !== null) {
      const session = { repo: this.repo, trust, id: name.id, tip };
      const short = await foldTail(session, arrival);
      if (short) {
        this.#tails.set(ref, () => rememberTail(session, short.tail));
        return short;
      }
    }
    const history = await this.#history(ref, tip);
    if (name) {
      const judged = judgeAdded(rulesOf(name.kind), { id: name.id, history, trust, arrival });
      return { ...judged, flaws: flawsOf(history, from, null) };
    }
    const genesis = await this.#genesisAt(trust.genesis);
    const before = await this.base?.trust() ?? null;
    const { records } = foldTrust(genesis, history as History<TrustEvent>, { ...arrival, before });
    const added = addedTo(from, history, records);
    return { records, added, flaws: flawsOf(history, from, trust.genesis) };
  }

  /** Takes over what a preview has read of a log, now that the log is as the preview saw it. */
  adopt(ref: string, preview: LogReader): void {
    const history = preview.#histories.get(ref);
    if (history) this.#keep(ref, history);
    preview.#tails.get(ref)?.();
  }

  /** Drops what is held in memory of a log. */
  forget(ref: string): void {
    this.#histories.delete(ref);
  }

  async #genesisAt(commit: Oid): Promise<Genesis> {
    const known = this.#genesis ?? (this.base && this.base.#genesis);
    if (known?.commit === commit) return known;
    return this.#genesis = await readGenesis(this.repo.objects, commit);
  }

  async #history(ref: string, tip: Oid, sweep = false): Promise<History> {
    const { objects } = this.repo;
    const last = this.#histories.get(ref) ?? (this.base && this.base.#histories.get(ref));
    const hasCome = ({ missing, blob }: HistoryRecord): boolean => missing && objects.has(blob!);
    if (last?.records.at(-1)?.commit === tip && !last.records.some(hasCome)) return last;

    let recalled: Known | undefined;
    const load = async (): Promise<Known> => recalled = await recallRecords(this.cache, ref);
    const recall = { after: this.cache.isOpen && !sweep ? 0 : FEW, load };
    const history = await readHistory(
      objects,
      { ref, tip, events: eventsOf(ref) },
      last?.byCommit,
      recall,
    );
    if (recalled && !this.base && !sweep) {
      const unstored = history.records.filter(({ commit }) => !recalled!.has(commit));
      if (unstored.length > FEW) {
        await rememberRecords(this.cache, this.repo, ref, history, unstored);
      }
    }
    this.#keep(ref, history);
    return history;
  }

  #keep(ref: string, history: History): void {
    this.#histories.delete(ref);
    this.#histories.set(ref, history);
    if (this.#histories.size > HISTORIES_KEPT) this.forget(this.#histories.keys().next().value!);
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
