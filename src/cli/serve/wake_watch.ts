import { messageOf, misuse } from "../../errors.ts";
import { remoteNames } from "../../transport/remote.ts";
import { syncHub } from "../../verbs/sync/sync.ts";
import type { Workspace } from "../../verbs/workspace.ts";
import { sleep } from "../../waiting.ts";
import type { Ruled } from "../../wake/supervisor.ts";
import type { Terminal } from "../terminal.ts";
import { reachOf } from "./ruled.ts";
import { interruption } from "./signals.ts";
import { keepWaking } from "./waking.ts";

const LONGEST_INTERVAL_SECONDS = 86_400;

/** Dispatches until a signal, syncing meanwhile. What arrives is noticed like any write. */
export async function watch(
  workspace: Workspace,
  { name, gitDir }: Ruled,
  intervalSeconds: number,
  terminal: Terminal,
): Promise<void> {
  if (!(intervalSeconds > 0 && intervalSeconds <= LONGEST_INTERVAL_SECONDS)) {
    throw misuse("--interval is above zero, and at most 1d");
  }
  const { repo, context } = workspace;
  const interrupted = interruption();
  const place = { name, commonDir: gitDir, workTree: repo.workTree };
  const { supervisor, ready } = keepWaking(reachOf(repo), () => [place], context, terminal);
  const hasRemote = remoteNames(repo.config).length > 0;
  try {
    await ready;
    const syncing = hasRemote ? keepSyncing(workspace, intervalSeconds) : interrupted;
    await Promise.race([interrupted, supervisor.crashed, syncing]);
  } finally {
    await supervisor.stop();
  }
}

/** A remote that is down is tried again, and each problem is said once while it lasts. */
async function keepSyncing(workspace: Workspace, intervalSeconds: number): Promise<never> {
  let said: readonly string[] = [];
  while (true) {
    const problems = await syncHub(workspace).then(
      (remotes) => remotes.flatMap(({ problems }) => problems.map(({ reason }) => reason)),
      (error) => [messageOf(error)],
    );
    for (const problem of problems) {
      if (!said.includes(problem)) workspace.context.warn(`sync: ${problem}`);
    }
    said = problems;
    await sleep(intervalSeconds * 1000);
  }
}
