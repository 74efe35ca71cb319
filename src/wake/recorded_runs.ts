import { v7 as uuidv7 } from "uuid";
import { messageOf } from "../errors.ts";
import type { Hub } from "../hub/hub.ts";
import { defaultScanner } from "../secrets/scanner.ts";
import { type Outcome, type Run, runJournal } from "../verbs/serve/wake_runs.ts";
import type { Job } from "./due.ts";
import type { Attempt } from "./queue.ts";

/** What wake for one repository needs from around it. */
export interface Host {
  start(job: Job): Promise<Outcome>;
  ran(run: Run): void;
  /** Work is left undone, for a reason other than a program's failure. */
  fail(message: string): void;
}

/** Marks the runs that the lock's last holder was killed during, and says if there were any. */
export function closeKilledRuns({ repo }: Hub): boolean {
  const journal = runJournal(repo);
  const left = journal.list().filter(({ status }) => status === "running");
  for (const run of left) journal.put({ ...run, status: "interrupted", reason: "wake was killed" });
  return left.length > 0;
}

/** Runs jobs and keeps each in the journal. */
export function recordedRuns({ repo, context }: Hub, host: Host): Attempt<Job> {
  const journal = runJournal(repo);
  const keep = (run: Run): void => {
    try {
      journal.put(run);
    } catch (error) {
      context.warn(`a run of ${run.rule} could not be recorded: ${messageOf(error)}`);
    }
  };

  return async (job, retryMs) => {
    const ending = host.start(job);
    const started: Run = {
      id: uuidv7(),
      rule: job.trigger.name,
      ref: job.event.ref,
      event: job.event.type,
      commit: job.event.commit,
      startedAt: context.now().toISOString(),
      endedAt: null,
      status: "running",
      reason: null,
      exitCode: null,
      output: "",
      retryAt: null,
    };
    keep(started);

    const outcome = await ending;
    const now = context.now();
    const retried = retryMs > 0 && (outcome.status === "failed" || outcome.status === "timed-out");
    const ended = {
      ...started,
      ...outcome,
      output: defaultScanner.mask(outcome.output).text,
      endedAt: now.toISOString(),
      retryAt: retried ? new Date(now.getTime() + retryMs).toISOString() : null,
    };
    keep(ended);
    host.ran(ended);
    return outcome.status === "succeeded";
  };
}
