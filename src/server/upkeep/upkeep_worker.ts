/** Compacts or checks one repository, and closes. */
import { messageOf } from "../../errors.ts";
import { openRepository } from "../../git/repository.ts";
import { openHub } from "../../hub/hub.ts";
import { joinSupervisor, workerContext } from "../../wake/scoped.ts";
import type { FromUpkeep, ToUpkeep } from "../messages.ts";
import { UPKEEP } from "./tasks.ts";

const supervisor = joinSupervisor<ToUpkeep, FromUpkeep>(async ({ gitDir, task }) => {
  const warn = (message: string): void => supervisor.post({ type: "warning", message });
  try {
    using repo = openRepository(gitDir);
    using hub = openHub(repo, workerContext(gitDir, warn));
    supervisor.post({ type: "ended", outcome: { result: await UPKEEP[task](hub) } });
  } catch (error) {
    supervisor.post({ type: "ended", outcome: { error: messageOf(error) } });
  }
  supervisor.close();
});
