import * as z from "zod/mini";
import type { Repository } from "../../git/repository.ts";
import { Journal } from "./journal.ts";
import { WAKE_RUNS_KEPT } from "./limits.ts";

const run = z.object({
  id: z.string(),
  /** The rule's name. Its arguments are left out, as they may hold a secret. */
  rule: z.string(),
  ref: z.string(),
  event: z.string(),
  commit: z.string(),
  startedAt: z.string(),
  endedAt: z.nullable(z.string()),
  status: z.enum(["running", "succeeded", "failed", "timed-out", "interrupted"]),
  /** Why it did not succeed. */
  reason: z.nullable(z.string()),
  exitCode: z.nullable(z.number()),
  /** The end of its stdout and stderr, with secrets masked. It belongs on no page. */
  output: z.string(),
  /** When a running server will try it again. */
  retryAt: z.nullable(z.string()),
});

/** One start of a woken program. */
export type Run = z.infer<typeof run>;

/** How a run ended. */
export type Outcome = Pick<Run, "status" | "reason" | "exitCode" | "output">;

/** The folder of wake's own files. */
export function wakeFolder(repo: Pick<Repository, "commonDir">): string {
  return `${repo.commonDir}/waymark/wake`;
}

/** The latest runs in a repository. */
export function runJournal(repo: Pick<Repository, "commonDir">): Journal<Run> {
  return new Journal(`${wakeFolder(repo)}/runs`, run, WAKE_RUNS_KEPT);
}

/** For each rule and event whose latest finished run did not succeed, that run. Newest first. */
export function stillFailing(runs: readonly Run[]): Run[] {
  const attempts = Map.groupBy(
    runs.filter(({ status }) => status !== "running"),
    ({ rule, event, commit }) => `${commit} ${event} ${rule}`,
  );
  return [...attempts.values()].map(([run]) => run).filter(({ status }) => status !== "succeeded");
}
