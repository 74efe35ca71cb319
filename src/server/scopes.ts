import type { Permissions } from "../wake/scoped.ts";
import { DISPATCHER_SCOPE, RUNNER_SCOPE, type WorkerScope } from "../wake/scopes.ts";

export const HTTP_SCOPE: WorkerScope<{ readonly root: string; readonly address: string }> = {
  worker: "http",
  does: "answers requests",
  permissions: ({ root, address }) => ({ read: [root], write: [root], net: [address] }),
};

export const DELIVERY_SCOPE: WorkerScope<{
  readonly repositories: readonly string[];
  readonly hosts: readonly string[];
}> = {
  worker: "delivery",
  does: "sends webhooks, and forwards to standing remotes",
  permissions: ({ repositories, hosts }) => (
    { read: repositories, write: repositories, net: hosts }
  ),
};

export const UPKEEP_SCOPE: WorkerScope<{ readonly repository: string }> = {
  worker: "upkeep",
  does: "compacts or checks one repository",
  permissions: ({ repository }) => ({ read: [repository], write: [repository] }),
};

/** A worker's rights, with a description in place of each value that is known only at run time. */
export interface DescribedScope {
  readonly worker: string;
  readonly commands: readonly string[];
  readonly does: string;
  readonly may: Permissions;
}

function describe<Given>(
  commands: readonly string[],
  { worker, does, permissions }: WorkerScope<Given>,
  words: Given,
): DescribedScope {
  return { worker, commands, does, may: permissions(words) };
}

/** Every worker, described by the same functions that grant its rights. */
export const WORKER_SCOPES: readonly DescribedScope[] = [
  describe(["serve"], HTTP_SCOPE, { root: "the root folder", address: "its own port" }),
  describe(["serve"], DELIVERY_SCOPE, {
    repositories: ["repositories with webhooks or remotes"],
    hosts: ["their hosts"],
  }),
  describe(["serve"], UPKEEP_SCOPE, { repository: "that repository" }),
  describe(["serve --wake", "wake"], DISPATCHER_SCOPE, { root: "the root folder or repository" }),
  describe(["serve --wake", "wake"], RUNNER_SCOPE, { programs: ["the programs in wake.json"] }),
];
