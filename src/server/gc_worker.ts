/** Compacts one repository, off the thread that answers requests, and closes. */
import { messageOf } from "../errors.ts";
import { openRepository } from "../git/repository.ts";
import { openHub } from "../hub/hub.ts";
import { gc } from "../verbs/storage/gc.ts";
import { joinSupervisor, workerContext } from "../wake/scoped.ts";
import type { Warning } from "./messages.ts";

const supervisor = joinSupervisor<string, Warning>(async (gitDir) => {
  const warn = (message: string): void =>
    supervisor.post({ type: "warning", message: `gc of ${gitDir}: ${message}` });
  try {
    using repo = openRepository(gitDir);
    using hub = openHub(repo, workerContext(gitDir, warn));
    await gc(hub, { auto: true });
  } catch (error) {
    warn(messageOf(error));
  }
  supervisor.close();
});
