/** What the hub's commands share: where the repository is, which key signs, and how ids are given. */
import { decode } from "../bytes.ts";
import type { Context } from "../context.ts";
import { misuse } from "../errors.ts";
import type { LogKind } from "../hub/names.ts";
import { openWorkspace, type Workspace } from "../verbs/workspace.ts";
import { type Call, type Command, command } from "./command.ts";
import { type Flags, toggle } from "./flags.ts";
import { key, root } from "./place_flags.ts";
import type { Terminal } from "./terminal.ts";

export { key, root };
export const noPush = toggle("Write only here, and leave the remote for `hub sync`");

/** For a command that reads. The key is for fetching what is not here. */
export const readFlags = { root, key };

/** For a command that signs. */
export const writeFlags = { root, key, noPush };

/** As much of a call as says where to work. Of several keys, the first is the workspace's. */
interface Placed {
  readonly context: Context;
  readonly flags: {
    readonly root?: string;
    readonly key?: string | string[];
    readonly noPush?: boolean;
  };
  readonly args: readonly string[];
}

/**
 * The workspace of a command whose arguments are `[REPO]` and then `others` more.
 * With fewer than that, no repository is named.
 */
export function workspaceFor({ context, flags, args }: Placed, others: number = 0): Workspace {
  const { root, key, noPush } = flags;
  const repo = args.length > others ? args[0] : undefined;
  return openWorkspace(context, { repo, first: args[0], root, key: [key].flat().at(0), noPush });
}

/** A command whose `run` is handed more than its call. */
interface Handed<F extends Flags, More> extends Omit<Command<F>, "args" | "run"> {
  run(call: Call<F> & More): void | Promise<void>;
}

/** Declares a command that takes `[REPO]`, and runs in that repository's workspace. */
export function hubCommand<F extends Flags>(
  { run, ...definition }: Handed<F, { readonly workspace: Workspace }>,
): Command {
  return command<F>({
    ...definition,
    args: "[REPO]",
    async run(call) {
      using workspace = workspaceFor(call);
      await run({ ...call, workspace });
    },
  });
}

/** As `hubCommand`, for a command on one log. */
export function logCommand<F extends Flags>(
  kind: LogKind,
  { run, ...definition }: Handed<F, { readonly workspace: Workspace; readonly id: string }>,
): Command {
  return command<F>({
    ...definition,
    args: `[REPO] [${kind.toUpperCase()}]`,
    async run(call) {
      const flagged = call.flags[kind] as string | undefined;
      const id = idGiven(call, `--${kind}`, flagged);
      using workspace = workspaceFor(call, flagged === undefined ? 1 : 0);
      await run({ ...call, workspace, id });
    },
  });
}

/** The id that is given as the last argument, or else as the value of a flag. */
export function idGiven({ args }: Placed, flag: string, flagged: string | undefined): string {
  const id = flagged ?? args.at(-1);
  if (id === undefined) throw misuse("this needs an id", `give it as an argument, or with ${flag}`);
  if (flagged === undefined || args.length < 2) return id;
  throw misuse(`the id is given both as an argument and with ${flag}`, "leave one out");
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
