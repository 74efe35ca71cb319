/** Compacts or checks one repository. */
import { openRepository } from "../../git/repository.ts";
import { openHub } from "../../hub/hub.ts";
import { joinSupervisor, type Warned, workerContext } from "../../workers.ts";
import { UPKEEP, type UpkeepTask } from "./tasks.ts";

const upkeep = {
  async run(gitDir: string, task: UpkeepTask): Promise<unknown> {
    using repo = openRepository(gitDir);
    using hub = openHub(repo, workerContext(gitDir, (message) => supervisor.tell("warn", message)));
    return await UPKEEP[task](hub);
  },
};

export type UpkeepWorker = typeof upkeep;

const supervisor = joinSupervisor<Warned>(upkeep);
