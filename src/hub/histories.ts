import type { Cache } from "../cache/cache.ts";
import type { Oid } from "../git/hash.ts";
import type { Repository } from "../git/repository.ts";
import { recallRecords, rememberRecords } from "./index/records.ts";
import { eventsOf } from "./kinds/kinds.ts";
import { type History, type HistoryRecord, type Known, readHistory } from "./log/history.ts";

/** So few commits are read from git sooner than the index opens, and are not worth storing. */
const FEW = 6;

/** How many histories stay in memory, for a process that reads the same logs again and again. */
const KEPT = 64;

/** Reads the commits of logs: from memory, else from the index, and only else from git. */
export class Histories {
  readonly #kept = new Map<string, History>();

  /** With a `base`, it sees objects that may yet be refused, and stores nothing that it reads. */
  constructor(readonly repo: Repository, readonly cache: Cache, readonly base?: Histories) {}

  /** A log at any tip. In a `sweep` over many logs, it stores none of their records. */
  async read(ref: string, tip: Oid, { sweep = false } = {}): Promise<History> {
    const { repo, cache, base } = this;
    const last = this.#kept.get(ref) ?? (base && base.#kept.get(ref));
    const hasCome = ({ missing, blob }: HistoryRecord): boolean =>
      missing && repo.objects.has(blob!);
    if (last?.records.at(-1)?.commit === tip && !last.records.some(hasCome)) return last;

    let recalled: Known | undefined;
    const load = async (): Promise<Known> => recalled = await recallRecords(cache, ref);
    const recall = { after: cache.isOpen && !sweep ? 0 : FEW, load };
    const log = { ref, tip, events: eventsOf(ref) };
    const history = await readHistory(repo.objects, log, last?.byCommit, recall);
    if (recalled && !base && !sweep) {
      const unstored = history.records.filter(({ commit }) => !recalled!.has(commit));
      if (unstored.length > FEW) await rememberRecords(cache, repo, ref, history, unstored);
    }
    this.#keep(ref, history);
    return history;
  }

  /** Takes over what a preview has read of a log. */
  adopt(ref: string, preview: Histories): void {
    const history = preview.#kept.get(ref);
    if (history) this.#keep(ref, history);
  }

  /** Drops what is held in memory of a log. */
  forget(ref: string): void {
    this.#kept.delete(ref);
  }

  #keep(ref: string, history: History): void {
    this.forget(ref);
    this.#kept.set(ref, history);
    if (this.#kept.size > KEPT) this.forget(this.#kept.keys().next().value!);
  }
}
