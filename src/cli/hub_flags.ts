/** What the hub's commands share: where the repository is, which key signs, and how ids are given. */
import { decode } from "../bytes.ts";
import type { Context } from "../context.ts";
import { misuse } from "../errors.ts";
import { openWorkspace, type Workspace, type WorkspaceOptions } from "../verbs/workspace.ts";
import { toggle } from "./flags.ts";
import { key, root } from "./place_flags.ts";
import type { Terminal } from "./terminal.ts";

export { key, root };
export const noPush = toggle("Write only here, and leave the remote for `hub sync`");

/** For a command that reads. The key is for fetching what is not here. */
export const readFlags = { root, key };

/** For a command that signs. */
export const writeFlags = { root, key, noPush };

/** As much of a call as says where to work. */
export interface HubCall {
  readonly context: Context;
  readonly flags: Omit<WorkspaceOptions, "repo">;
  readonly args: readonly string[];
}

/**
 * The workspace of a command whose arguments are `[REPO]` and then `others` more.
 * With fewer than that, no repository is named.
 */
export function workspaceFor({ context, flags, args }: HubCall, others: number = 0): Workspace {
  const { root, key, noPush } = flags;
  return openWorkspace(context, {
    repo: args.length > others ? args[0] : undefined,
    root,
    key,
    noPush,
  });
}

/**
 * The workspace and the id of a command that takes `[REPO] [ID]`, or `[REPO]` and the id as a flag.
 * `flag` is that flag's name and its value. Write `using workspace = …` to close what this opens.
 */
export function workspaceAndId(
  call: HubCall,
  flag: string,
  value: string | undefined,
): { workspace: Workspace; id: string } {
  const id = value ?? call.args.at(-1);
  if (id === undefined) throw misuse(`this needs an id`, `give it as an argument, or with ${flag}`);
  if (value !== undefined && call.args.length > 1) {
    throw misuse(`the id is given both as an argument and with ${flag}`, "leave one out");
  }
  return { workspace: workspaceFor(call, value === undefined ? 1 : 0), id };
}

/** Text that was typed, or what is on stdin if that was `-`. */
export async function textOrInput<T extends string | undefined>(
  value: T,
  terminal: Terminal,
): Promise<T | string> {
  return value === "-" ? decode(await terminal.input()).trimEnd() : value;
}

/** The hub's commands print JSON for a program, or under `--json`. */
export function wantsJson(terminal: Terminal, asJson: boolean): boolean {
  return asJson || !terminal.interactive;
}

/** Prints JSON where that is wanted, and what `describe` makes of it for a person. */
export function showEither<T>(
  terminal: Terminal,
  asJson: boolean,
  value: T,
  describe: (value: T) => string,
): void {
  terminal.show(value, wantsJson(terminal, asJson), describe);
}
