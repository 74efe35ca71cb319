import { messageOf } from "../../errors.ts";
import { workerUrl } from "../../program.ts";
import { startWorker } from "../../wake/scoped.ts";
import type { FromUpkeep, ToUpkeep } from "../messages.ts";
import { locate } from "../names.ts";
import { UPKEEP_SCOPE } from "../scopes.ts";
import type { UpkeepOutcome, UpkeepTask } from "./tasks.ts";

/** Gives the function that queues a task. One runs at a time, each in a worker of its own. */
export function upkeepQueue(
  root: string,
  warn: (message: string) => void,
): (repository: string, task: UpkeepTask) => Promise<UpkeepOutcome> {
  async function run(repository: string, task: UpkeepTask): Promise<UpkeepOutcome> {
    let outcome: UpkeepOutcome = { error: "there is no such repository" };
    const gitDir = locate(root, repository)?.gitDir;
    if (gitDir === undefined) return outcome;
    const worker = startWorker<ToUpkeep, FromUpkeep>(
      workerUrl("server/upkeep/upkeep_worker.ts"),
      UPKEEP_SCOPE.permissions({ repository: gitDir }),
      (message) => {
        if (message.type === "ended") outcome = message.outcome;
        else warn(`${repository}: ${message.message}`);
      },
    );
    worker.post({ gitDir, task });
    await worker.closed;
    return outcome;
  }

  let last: Promise<UpkeepOutcome> | undefined;
  return (repository, task) =>
    last = Promise.resolve(last)
      .then(() => run(repository, task))
      .catch((error) => ({ error: messageOf(error) }));
}
