import { TRUST_REF } from "../../hub/names.ts";
import type { TrustDraft } from "../../hub/trust/events.ts";
import type { Trust } from "../../hub/trust/trust.ts";
import { loadSigner, type Signer } from "../../ssh/signer.ts";
import { appendAtTip, type Appended } from "../append.ts";
import { requireTrust } from "../lookup.ts";
import type { Workspace } from "../workspace.ts";

/** A trust entry may need a quorum of the roots. */
export interface Cosigned {
  /** Keys that sign beside the workspace's own, as paths or as text. */
  readonly cosigners?: readonly string[];
}

/** The workspace's key and the cosigners, each once. */
export async function signersOf(
  workspace: Workspace,
  { cosigners = [] }: Cosigned,
): Promise<Signer[]> {
  const signers = [await workspace.signer()];
  for (const source of cosigners) signers.push(await loadSigner(source, workspace.context));
  return [...new Map(signers.map((signer) => [signer.publicKey.fingerprint, signer])).values()];
}

/** Adds entries to the trust log, all or none. One that the fold would ignore is never written. */
export async function appendEntries(
  workspace: Workspace,
  cosigned: Cosigned,
  draft: (trust: Trust) => readonly TrustDraft[],
): Promise<Appended> {
  const signers = await signersOf(workspace, cosigned);
  await requireTrust(workspace);
  return await appendAtTip(workspace, TRUST_REF, (_, trust) => draft(trust), { signers });
}

/** Attests the trust log as it is now. */
export function checkpoint(workspace: Workspace, cosigned: Cosigned = {}): Promise<Appended> {
  return appendEntries(workspace, cosigned, ({ head }) => [
    { type: "trust.checkpoint", frontier: [head] },
  ]);
}
