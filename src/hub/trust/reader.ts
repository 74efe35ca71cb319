import type { Oid } from "../../git/hash.ts";
import type { Histories } from "../histories.ts";
import { type Added, addedTo, flawsOf } from "../log/arrival.ts";
import { type History, historyOf } from "../log/history.ts";
import type { Arrival } from "../log/judge.ts";
import { GENESIS_REF, TRUST_REF } from "../names.ts";
import type { TrustEvent } from "./events.ts";
import { foldTrust } from "./fold.ts";
import { type Genesis, readGenesis } from "./genesis.ts";
import { recallTrust, recallTrustRecords, rememberTrust, type TrustAt } from "./snapshot.ts";
import type { Trust, TrustLog, TrustRecords } from "./trust.ts";

/** Reads the trust log, and folds it only once it has moved. */
export class TrustReader {
  readonly #records = new WeakMap<Trust, TrustRecords>();
  #genesis?: Genesis;
  #last?: Trust;
  #previewed?: Promise<Trust | null>;

  /** With a `base`, it is of a preview: it stores nothing, and reads its refs once. */
  constructor(readonly histories: Histories, readonly base?: TrustReader) {}

  /** Null if the repository has no genesis. */
  read(): Promise<Trust | null> {
    return this.base ? this.#previewed ??= this.#read() : this.#read();
  }

  /** The records that a trust was folded from. */
  async recordsOf(trust: Trust): Promise<TrustRecords> {
    const records = this.#records.get(trust) ?? recallTrustRecords(this.histories.repo, trust) ??
      (await this.#fold(trust)).records;
    this.#records.set(trust, records);
    return records;
  }

  /** Judges what the log at this head adds to `from`. */
  async arrival(at: TrustAt, arrival: Arrival): Promise<Added> {
    const genesis = await this.#genesisAt(at.genesis);
    const history = await this.#historyAt(at.head);
    const before = await this.base?.read() ?? null;
    const { records } = foldTrust(genesis, history, { ...arrival, before });
    const added = addedTo(arrival.from, history, records);
    return { records, added, flaws: flawsOf(history, arrival.from, at.genesis) };
  }

  async #read(): Promise<Trust | null> {
    const { repo } = this.histories;
    const genesis = repo.refs.get(GENESIS_REF);
    if (genesis === null) return null;
    const head = repo.refs.get(TRUST_REF) ?? genesis;
    const same = [this.#last, this.base && this.base.#last].find((trust) =>
      trust?.genesis === genesis && trust.head === head
    );
    const at = { genesis, head };
    return this.#last = same ?? recallTrust(repo, at) ?? (await this.#fold(at)).trust;
  }

  async #fold(at: TrustAt): Promise<TrustLog> {
    const [genesis, history] = await Promise.all([
      this.#genesisAt(at.genesis),
      at.head === at.genesis ? historyOf<TrustEvent>([]) : this.#historyAt(at.head),
    ]);
    const log = foldTrust(genesis, history);
    if (!this.base) rememberTrust(this.histories.repo, log);
    this.#records.set(log.trust, log.records);
    return log;
  }

  #historyAt(head: Oid): Promise<History<TrustEvent>> {
    return this.histories.read(TRUST_REF, head) as Promise<History<TrustEvent>>;
  }

  async #genesisAt(commit: Oid): Promise<Genesis> {
    const known = this.#genesis ?? (this.base && this.base.#genesis);
    if (known?.commit === commit) return known;
    return this.#genesis = await readGenesis(this.histories.repo.objects, commit);
  }
}
