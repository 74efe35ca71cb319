import type { Env } from "../../context.ts";
import { selfCommand, shellQuote } from "../../program.ts";
import { blockIn, marked } from "./marked.ts";

/** Waymark's part of one git hook. It sits between two marks, so it can share the file. */
export interface GitHook {
  /** As git knows it: `post-commit`. */
  readonly name: string;
  /** Which feature the block belongs to. Each has its own. */
  readonly owner: string;
  /** POSIX shell. It runs in a subshell, so it may `exit`. */
  readonly script: string;
  /** Whether a failure stops git. */
  readonly blocking?: boolean;
  /** Whether git feeds the hook, in which case the rest of the file is fed the same again. */
  readonly readsInput?: boolean;
}

export const SHEBANG = "#!/bin/sh\n";

/** The shell words that run this Waymark. */
export function waymarkCall(env: Env, args: readonly string[]): string {
  return [...selfCommand(env), ...args].map(shellQuote).join(" ");
}

/** Whether a block can be put into this file. */
export function isShellScript(text: string): boolean {
  return /^#! ?\S*\/(env +)?(ba|da|z|k|a)?sh\b.*\n/.test(text);
}

/** The file with the hook's block, straight after the first line: what follows may `exit`. */
export function withHook(text: string, hook: GitHook): string {
  const block = blockOf(hook);
  const earlier = blockIn(text, hook.owner);
  return text.replace(earlier ?? /(?<=\n)/, () => block);
}

/** Whether the file holds nothing but Waymark's blocks. */
export function isOnlyBlocks(text: string): boolean {
  return text.replace(/^# >>> waymark (\S+)\n[^]*?^# <<< waymark \1\n/gm, "") === SHEBANG;
}

/** The lines that run a hook's script. */
export function blockOf({ owner, script, blocking, readsInput }: GitHook): string {
  const run = `(\n${script.trim()}\n) || ${blocking ? "exit $?" : ":"}`;
  const lines = readsInput
    ? [
      "waymark_input=$(cat)",
      `{ [ -z "$waymark_input" ] || printf '%s\\n' "$waymark_input"; } | ${run}`,
      '[ -z "$waymark_input" ] || exec <<WAYMARK_INPUT',
      "$waymark_input",
      "WAYMARK_INPUT",
    ]
    : [run];
  return marked(lines.join("\n"), owner);
}
