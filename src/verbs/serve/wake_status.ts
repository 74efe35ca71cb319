import type { Repository } from "../../git/repository.ts";
import { type Run, runJournal } from "./wake_runs.ts";

/** What wake has been doing. A run's `output` is for the operator, and belongs on no page. */
export interface WakeStatus {
  /** Newest first. */
  readonly runs: readonly Run[];
  /** For each rule and event whose latest finished run did not succeed, that run. */
  readonly failing: readonly Run[];
}

/** The runs that a repository has kept, and which of them still stand as failures. */
export function wakeStatus(repo: Repository): WakeStatus {
  const runs = runJournal(repo).list();
  const attempts = Map.groupBy(
    runs.filter(({ status }) => status !== "running"),
    ({ rule, event, commit }) => `${commit} ${event} ${rule}`,
  );
  const latest = [...attempts.values()].map(([run]) => run);
  return { runs, failing: latest.filter(({ status }) => status !== "succeeded") };
}
