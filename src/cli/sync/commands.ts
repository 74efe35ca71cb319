import type { CommandEntry } from "../command.ts";

export const commands: readonly CommandEntry[] = [];
