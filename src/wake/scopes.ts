import type { Permissions } from "./scoped.ts";

/** One of a long-running command's workers: the rights that it starts with, and those in words. */
export interface WorkerScope<Given> {
  readonly worker: string;
  readonly does: string;
  /** Whatever this leaves out is denied by the runtime. */
  permissions(given: Given): Permissions;
}

export const DISPATCHER_SCOPE: WorkerScope<{ readonly root: string }> = {
  worker: "dispatcher",
  does: "reads logs and decides which wake rules are due",
  permissions: ({ root }) => ({ read: [root], write: [root] }),
};

export const RUNNER_SCOPE: WorkerScope<{ readonly programs: readonly string[] }> = {
  worker: "runner",
  does: "starts the programs of wake rules",
  permissions: ({ programs }) => ({ run: programs }),
};
