import { commands as capture } from "./capture/commands.ts";
import type { CommandEntry } from "./command.ts";
import { commands as point } from "./point/commands.ts";
import { commands as provenance } from "./provenance/commands.ts";
import { commands as pull } from "./pull/commands.ts";
import { commands as serve } from "./serve/commands.ts";
import { commands as session } from "./session/commands.ts";
import { commands as storage } from "./storage/commands.ts";
import { commands as sync } from "./sync/commands.ts";
import { commands as task } from "./task/commands.ts";
import { commands as tool } from "./tool/commands.ts";
import { commands as trust } from "./trust/commands.ts";

/** Every command, in the order that help lists them. */
export const COMMANDS: readonly CommandEntry[] = [
  ...capture,
  ...point,
  ...provenance,
  ...trust,
  ...sync,
  ...session,
  ...task,
  ...pull,
  ...serve,
  ...storage,
  ...tool,
];

/** What help says of the words that only lead to other commands. */
export const GROUPS: Readonly<Record<string, string>> = {
  "": "Keep the conversations, members, tasks and reviews behind agent-written code in git",
  "point": "Save, share and resume the conversations behind the code",
  "point hooks": "Set up the git hook that makes a Point for each prepared commit",
  "hub": "Manage the repository's identity, members, rules and remotes",
  "hub policy": "Read and set the rules that every write is judged by",
  "session": "Write and read signed accounts of agents' work",
  "task": "Open, claim and close tasks",
  "pr": "Open, review, check and merge pull requests",
  "memory": "Read and rebuild what sessions have learned",
  "webhook": "Tell other services of each push",
  "remote": "Forward what this hub accepts to other remotes",
};
