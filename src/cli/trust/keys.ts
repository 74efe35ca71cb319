/** The flags of the commands that a quorum of roots may have to sign. */
import type { Cosigned } from "../../verbs/trust/entries.ts";
import type { Workspace } from "../../verbs/workspace.ts";
import { list, repeated, text } from "../flags.ts";
import { type HubCall, workspaceFor, writeFlags } from "../hub_flags.ts";

export const quorumFlags = {
  ...writeFlags,
  key: repeated(text("FILE", `${writeFlags.key.brief}; repeat it for a quorum`)),
};

export const rootKey = list(text("PUB", "A root's public key"));

type QuorumCall = Omit<HubCall, "flags"> & {
  readonly flags: { readonly root?: string; readonly noPush?: boolean; readonly key: string[] };
};

/** The workspace of the first key. */
export function quorumWorkspace(call: QuorumCall): Workspace {
  return workspaceFor({ ...call, flags: { ...call.flags, key: call.flags.key.at(0) } });
}

/** The other keys. */
export function cosigned({ flags }: QuorumCall): Cosigned {
  return { cosigners: flags.key.slice(1) };
}
