/** The rights of each worker of `serve` and `wake`. The runtime denies whatever is left out. */
import type { Right } from "./program.ts";

/** The paths, hosts, programs and variables that a worker is given. No right is given whole. */
export type Permissions = Partial<Record<Right, readonly string[]>>;

/** The folder that a dispatcher works in, and the object folders that a clone there borrows. */
export interface Reach {
  readonly root: string;
  readonly borrowed?: readonly string[];
}

export const SCOPES = {
  http: (root: string, address: string) => ({ read: [root], write: [root], net: [address] }),
  delivery: (gitDirs: string[], hosts: string[]) => ({ read: gitDirs, write: gitDirs, net: hosts }),
  upkeep: (gitDir: string) => ({ read: [gitDir], write: [gitDir] }),
  dispatcher: ({ root, borrowed = [] }: Reach) => ({ read: [root, ...borrowed], write: [root] }),
  runner: (programs: string[]) => ({ run: programs }),
} satisfies Record<string, (...given: never[]) => Permissions>;
