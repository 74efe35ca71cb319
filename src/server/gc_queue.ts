import { messageOf } from "../errors.ts";
import { workerUrl } from "../program.ts";
import { startWorker } from "../wake/scoped.ts";
import type { Warning } from "./messages.ts";
import { GC_SCOPE } from "./scopes.ts";

/** A repository that still asks after its gc, as one whose gc fails will, waits this long. */
const REST_MS = 5 * 60_000;

/** Gives the function that queues a repository for gc. One runs at a time, each in a new worker. */
export function gcQueue(warn: (message: string) => void): (gitDir: string) => void {
  const queued = new Set<string>();
  let last = Promise.resolve();

  async function collect(gitDir: string): Promise<void> {
    const worker = startWorker<string, Warning>(
      workerUrl("server/gc_worker.ts"),
      GC_SCOPE.permissions({ repository: gitDir }),
      ({ message }) => warn(message),
    );
    worker.post(gitDir);
    await worker.closed.catch((error) => warn(`gc of ${gitDir}: ${messageOf(error)}`));
    setTimeout(() => queued.delete(gitDir), REST_MS);
  }

  return (gitDir) => {
    if (queued.has(gitDir)) return;
    queued.add(gitDir);
    last = last.then(() => collect(gitDir));
  };
}
