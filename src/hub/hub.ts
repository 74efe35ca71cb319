import { Cache } from "../cache/cache.ts";
import type { Database } from "../cache/database.ts";
import type { Context } from "../context.ts";
import { foreseen } from "../errors.ts";
import type { Oid } from "../git/hash.ts";
import { DamagedPack } from "../git/object.ts";
import type { ObjectStore } from "../git/objects/store.ts";
import type { Repository } from "../git/repository.ts";
import { Turns } from "../waiting.ts";
import { loopCutter } from "./hierarchy.ts";
import { resolveId } from "./ids.ts";
import { type Activity, type ActivityRequest, recentActivity } from "./index/activity.ts";
import type { SessionSummary } from "./index/entries.ts";
import type { PullFilter, SessionFilter, TaskFilter } from "./index/filters.ts";
import { pullSearch, sessionSearch, taskSearch, UNDER_NEWER_TASKS } from "./index/filters.ts";
import { refresh } from "./index/refresh.ts";
import { allRedactions } from "./index/rows.ts";
import {
  countLogs,
  latestLog,
  type Listing,
  type Page,
  pageQuery,
  type Search,
  summaryOf,
  type View,
} from "./index/search.ts";
import { HUB_TABLES } from "./index/tables.ts";
import { type DailyUsage, usageByDay, type UsageFilter } from "./index/usage.ts";
import type { Logs } from "./kinds/kinds.ts";
import { type ListedPull, type Pull, pullAt } from "./kinds/pull.ts";
import type { Session } from "./kinds/session.ts";
import { type Task, taskAt } from "./kinds/task.ts";
import type { Added } from "./log/arrival.ts";
import type { Log } from "./log/fold.ts";
import { distill, type Memory } from "./memory/distill.ts";
import { LOG_KINDS, type LogKind, parseLogRef } from "./names.ts";
import { withRefs } from "./preview.ts";
import { LogReader } from "./reader.ts";
import type { Redaction } from "./redactions.ts";
import type { Trust, TrustLog } from "./trust/trust.ts";

/** Opens a repository's hub. It reads nothing until asked, and notices by itself when refs move. */
export function openHub(repo: Repository, context: Context): Hub {
  return new Hub(new LogReader(repo, new Cache(repo, HUB_TABLES)), context);
}

/** The members, sessions, tasks and pull requests of one repository. */
export class Hub implements Disposable {
  readonly repo: Repository;
  readonly #reported = new Set<string>();
  /** Index work runs one piece at a time, so that a burst of requests folds each log once. */
  readonly #turns = new Turns();

  /** With a `base`, it is a preview of that hub. */
  constructor(readonly reader: LogReader, readonly context: Context, readonly base?: Hub) {
    this.repo = reader.repo;
  }

  /** The fold of the trust log; null if the repository has no genesis. */
  trust(): Promise<Trust | null> {
    return this.reader.trust();
  }

  /** As `trust`, for work that cannot go on without one. */
  requireTrust(): Promise<Trust> {
    return this.reader.requireTrust();
  }

  /** As `requireTrust`, with every entry's verdict. */
  trustLog(): Promise<TrustLog> {
    return this.reader.trustLog();
  }

  /** A log with every record's verdict; null if there is no such ref. Throws if it is broken. */
  logOf<K extends LogKind>(kind: K, id: string): Promise<Logs[K] | null> {
    return this.reader.log(kind, id);
  }

  /** As `logOf`, for any ref under `refs/hub/`. */
  async log(ref: string): Promise<Log | null> {
    const name = parseLogRef(ref);
    return name && await this.logOf(name.kind, name.id);
  }

  async session(id: string): Promise<Session | null> {
    return (await this.logOf("session", id))?.state ?? null;
  }

  async pull(id: string): Promise<Pull | null> {
    const log = await this.logOf("pr", id);
    return log && pullAt(log.state, await this.requireTrust(), this.context.now());
  }

  async task(id: string): Promise<Task | null> {
    const task = (await this.logOf("task", id))?.state;
    if (!task) return null;
    const parents = new Map([[id, task.parent]]);
    for (let up = task.parent; up !== null && !parents.has(up); up = parents.get(up) ?? null) {
      // A broken log above it must not hide this task.
      const above = await this.logOf("task", up).catch((error) => {
        if (foreseen(error) instanceof DamagedPack) throw error;
      });
      parents.set(up, above?.state.parent ?? null);
    }
    return taskAt(loopCutter((up) => parents.get(up) ?? null)(task), this.context.now());
  }

  /** The id of the one log of this kind that starts with `prefix`. Throws if there is none. */
  resolveId(kind: LogKind, prefix: string): string {
    return resolveId(this.repo.refs, kind, prefix);
  }

  sessions(request: SessionFilter & Listing<SessionSummary> = {}): Promise<Page<SessionSummary>> {
    return this.#page(sessionSearch(request), request, () => (summary) => summary);
  }

  tasks(request: TaskFilter & Listing<Task> = {}): Promise<Page<Task>> {
    const now = this.context.now();
    return this.#page(taskSearch(request, now), request, (index) => {
      if (countLogs(index, UNDER_NEWER_TASKS) === 0) return (summary) => taskAt(summary, now);
      const cutLoop = loopCutter((id) => summaryOf(index, "task", id)?.parent ?? null);
      return (summary) => {
        const task = taskAt(cutLoop(summary), now);
        return request.parent === undefined || task.parent !== null ? task : null;
      };
    });
  }

  pulls(request: PullFilter & Listing<ListedPull> = {}): Promise<Page<ListedPull>> {
    const now = this.context.now();
    return this.#page(
      pullSearch(request),
      request,
      (_, trust) => (pull) => pullAt(pull, trust, now),
    );
  }

  /** The session that most lately produced work on a branch. */
  async sessionOfBranch(branch: string): Promise<Session | null> {
    const search = sessionSearch({ branch });
    const id = await this.indexed(["session"], (index) => latestLog(index, search));
    return id === null ? null : await this.session(id);
  }

  countSessions(filter: SessionFilter = {}): Promise<number> {
    return this.indexed(["session"], (index) => countLogs(index, sessionSearch(filter)));
  }

  countTasks(filter: TaskFilter = {}): Promise<number> {
    const search = taskSearch(filter, this.context.now());
    return this.indexed(["task"], (index) => countLogs(index, search));
  }

  /** The tokens that sessions reported, by day and key. */
  usage(filter: UsageFilter = {}): Promise<DailyUsage[]> {
    return this.indexed(["session"], (index) => usageByDay(index, filter));
  }

  /** Input and output tokens together, as a budget counts them. */
  async usedTokens(filter: UsageFilter = {}): Promise<number> {
    const days = await this.usage(filter);
    return days.reduce((sum, day) => sum + day.inputTokens + day.outputTokens, 0);
  }

  activity(request: ActivityRequest = {}): Promise<Page<Activity>> {
    const { kinds = LOG_KINDS } = request;
    return this.indexed(kinds, (index) => recentActivity(index, kinds, request));
  }

  /** Every payload that a tombstone accounts for, in all logs. */
  redactions(): Promise<Redaction[]> {
    return this.indexed(LOG_KINDS, allRedactions);
  }

  /** The memory, distilled from the sessions as they are now. The note is only a copy of it. */
  memory(): Promise<Memory> {
    return this.indexed(["session"], distill);
  }

  /**
   * This hub as it would be with these objects admitted and these refs moved. It stores nothing.
   * Trust and single logs see the change; what comes from the index does not.
   */
  preview(objects: ObjectStore, tips: ReadonlyMap<string, Oid>): Hub {
    const repo = { ...this.repo, objects, refs: withRefs(this.repo.refs, tips) };
    const reader = new LogReader(repo, this.reader.cache, this.reader);
    return new Hub(reader, this.context, this);
  }

  /**
   * Of a preview: what a log's new value adds to `from`, judged as at the door. An added record
   * must also pass by the clock and by its signer's standing now. Throws if the log is broken.
   */
  arrival(ref: string, from: Oid | null): Promise<Added> {
    return this.reader.arrival(ref, { from, now: this.context.now() });
  }

  /** Runs a query on the index, once that has caught up with the logs of these kinds. */
  indexed<T>(kinds: readonly LogKind[], query: (index: Database) => T): Promise<T> {
    if (this.base) return this.base.indexed(kinds, query);
    return this.#turns.take(() =>
      this.reader.cache.use(async (index) => {
        for (const kind of kinds) {
          for (const problem of await refresh(index, this.reader, kind)) {
            if (!this.#reported.has(problem)) this.context.warn(problem);
            this.#reported.add(problem);
          }
        }
        return query(index);
      })
    );
  }

  [Symbol.dispose](): void {
    if (!this.base) this.reader.cache[Symbol.dispose]();
  }

  async #page<K extends LogKind, Item>(
    search: Search<K>,
    request: Listing<Item>,
    viewer: (index: Database, trust: Trust) => View<K, Item>,
  ): Promise<Page<Item>> {
    const trust = await this.trust();
    if (trust === null) return { items: [], nextCursor: null };
    const query = pageQuery(search, request);
    return await this.indexed([search.kind], (index) => query(index, viewer(index, trust)));
  }
}
