import { notFound } from "../../errors.ts";
import { workerUrl } from "../../program.ts";
import { SCOPES } from "../../scopes.ts";
import { Turns } from "../../waiting.ts";
import { startWorker, type Warned } from "../../workers.ts";
import { locate } from "../names.ts";
import type { UpkeepTask } from "./tasks.ts";
import type { UpkeepWorker } from "./upkeep_worker.ts";

/** Gives the function that queues a task. One runs at a time, each in a worker of its own. */
export function upkeepQueue(
  root: string,
  warn: (message: string) => void,
): (repository: string, task: UpkeepTask) => Promise<unknown> {
  async function run(repository: string, task: UpkeepTask): Promise<unknown> {
    const gitDir = locate(root, repository)?.gitDir;
    if (gitDir === undefined) throw notFound("there is no such repository");
    const code = workerUrl("server/upkeep/upkeep_worker.ts");
    const offer: Warned = { warn: (message) => warn(`${repository}: ${message}`) };
    const worker = startWorker<UpkeepWorker>(code, SCOPES.upkeep(gitDir), offer);
    return await worker.ask("run", gitDir, task).finally(worker.close);
  }

  const turns = new Turns();
  return (repository, task) => turns.take(() => run(repository, task));
}
