/** How the `pr` commands are told which pull request: `[REPO] PR`, or `[REPO] --pr PR`. */
import type { Workspace } from "../../verbs/workspace.ts";
import { text } from "../flags.ts";
import { type HubCall, workspaceAndId, writeFlags } from "../hub_flags.ts";

export const args = "[REPO] [PR]";

export const pr = text("PR", "The pull request, if it is not given as an argument");

/** For a command that appends to a pull request. */
export const pullFlags = { pr, ...writeFlags };

/** Runs a verb on the pull request that a call names. */
export async function onPull<T>(
  call: HubCall & { readonly flags: { readonly pr?: string } },
  verb: (workspace: Workspace, id: string) => Promise<T>,
): Promise<T> {
  const target = workspaceAndId(call, "--pr", call.flags.pr);
  using workspace = target.workspace;
  return await verb(workspace, target.id);
}
