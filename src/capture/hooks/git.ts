import { decode } from "../../bytes.ts";
import { POINT_REFS } from "../../point/refs.ts";
import type { Capture } from "../conversation.ts";
import type { GitHookName } from "../setup/git_hooks.ts";
import { restoreGitHooks } from "../setup/restore.ts";
import { beforePush, signed } from "../signed/load.ts";
import { finishInterrupted } from "./ticket.ts";

/** What a hook was given. */
export interface HookCall {
  readonly argument: string | undefined;
  input(): Promise<Uint8Array>;
}

/** What each git hook does, once its script has found that there may be something to do. */
export const GIT_HANDLERS: Readonly<
  Record<GitHookName | "restore", (capture: Capture, call: HookCall) => Promise<void> | void>
> = {
  async "prepare-commit-msg"(capture, { argument }) {
    if (argument) await (await import("./trailer.ts")).addTrailer(capture, argument);
  },
  "post-commit": async (capture) => (await import("./commit.ts")).afterCommit(capture),
  "post-merge": async (capture) => (await import("./commit.ts")).afterMerge(capture),

  async "pre-push"(capture, call) {
    const rows = await rowsOf(call);
    const tips = rows
      .filter(([, commit, to]) => to?.startsWith("refs/heads/") && !/^0+$/.test(commit))
      .filter(([, , to]) => !to.startsWith(POINT_REFS))
      .map(([, commit]) => commit);
    if (tips.length === 0) return;
    const conversation = (await import("./committer.ts")).committer(capture);
    if (conversation) await finishInterrupted(capture, conversation);
    const refs = rows.map(([, , to]) => to);
    await beforePush(capture, { tips, remote: call.argument, refs });
  },

  async "post-rewrite"(capture, call) {
    const copies = (await rowsOf(call)).map(([from, to]) => ({ from, to }));
    await (await signed(capture))?.renew(capture, copies);
  },

  restore: restoreGitHooks,
};

async function rowsOf(call: HookCall): Promise<string[][]> {
  return decode(await call.input()).split("\n").filter(Boolean).map((line) => line.split(" "));
}
