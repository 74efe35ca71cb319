import type { Permissions } from "./scoped.ts";

/** One of a long-running command's workers: the rights that it starts with, and those in words. */
export interface WorkerScope<Given> {
  readonly worker: string;
  readonly does: string;
  /** Whatever this leaves out is denied by the runtime. */
  permissions(given: Given): Permissions;
}

/** The folder that a dispatcher works in, and the object folders that a clone there borrows. */
export interface Reach {
  readonly root: string;
  readonly borrowed?: readonly string[];
}

export const DISPATCHER_SCOPE: WorkerScope<Reach> = {
  worker: "dispatcher",
  does: "reads logs and decides which wake rules are due",
  permissions: ({ root, borrowed = [] }) => ({ read: [root, ...borrowed], write: [root] }),
};

export const RUNNER_SCOPE: WorkerScope<{ readonly programs: readonly string[] }> = {
  worker: "runner",
  does: "starts the programs of wake rules",
  permissions: ({ programs }) => ({ run: programs }),
};
