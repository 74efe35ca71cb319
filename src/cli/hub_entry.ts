import { type CommandEntry, CONNECTS } from "./command.ts";

/** A command that may start git or `ssh-keygen`, and speak to the hub that its clone syncs with. */
export function entry(name: string, brief: string, load: CommandEntry["load"]): CommandEntry {
  return { name, brief, needs: CONNECTS, load };
}
