import type { Roots } from "../../hub/trust/genesis.ts";
import { loadPublicKey } from "../../ssh/key_source.ts";
import { formatPublicKey } from "../../ssh/public_key.ts";
import { requireTrust } from "../lookup.ts";
import { catchUp } from "../transact.ts";
import type { Workspace } from "../workspace.ts";
import { appendEntries, type Cosigned } from "./entries.ts";

export interface RootChange extends Cosigned {
  /** All the new roots, as paths or as text. With none, they stay as they are. */
  readonly rootKeys?: readonly string[];
  readonly threshold?: number;
}

/** The root keys, and how many of them make a quorum. */
export async function showRoots(workspace: Workspace): Promise<Roots> {
  const { roots, threshold } = await requireTrust(workspace);
  return { roots, threshold };
}

/** Replaces the roots or the threshold. It takes a quorum of the present ones. */
export async function changeRoots(workspace: Workspace, change: RootChange): Promise<Roots> {
  const given = (change.rootKeys ?? [])
    .map((source) => formatPublicKey(loadPublicKey(source, workspace.context)));
  // What is not named is written again as it stands.
  await catchUp(workspace);
  await appendEntries(workspace, change, ({ roots, threshold }) => [{
    type: "trust.root-change",
    rootKeys: given.length > 0 ? given : roots.map(({ publicKey }) => publicKey),
    threshold: change.threshold ?? threshold,
  }]);
  return await showRoots(workspace);
}
