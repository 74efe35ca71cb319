import { failure, misuse } from "../../errors.ts";
import { GENESIS_REF, TRUST_REF } from "../../hub/names.ts";
import { writeGenesis } from "../../hub/write.ts";
import { loadPublicKey } from "../../ssh/key_source.ts";
import { formatPublicKey } from "../../ssh/public_key.ts";
import { stage } from "../append.ts";
import { findTrust } from "../lookup.ts";
import { transact } from "../transact.ts";
import type { Workspace } from "../workspace.ts";
import { type Cosigned, signersOf } from "./entries.ts";

export interface NewIdentity extends Cosigned {
  /** Root keys besides those that sign, as paths or as text. */
  readonly rootKeys?: readonly string[];
  readonly threshold?: number;
}

export interface Identity {
  readonly repo: string;
  readonly roots: readonly string[];
  readonly threshold: number;
  /** The key that was granted `repo.admin`; with several roots, the quorum makes the first grant. */
  readonly admin: string | null;
}

/** Gives a repository its identity, signed by the roots. */
export async function initHub(workspace: Workspace, options: NewIdentity = {}): Promise<Identity> {
  const { context, hub } = workspace;
  const signers = await signersOf(workspace, options);
  const keys = [
    ...signers.map(({ publicKey }) => publicKey),
    ...(options.rootKeys ?? []).map((source) => loadPublicKey(source, context)),
  ];
  const roots = [...new Map(keys.map((key) => [key.fingerprint, key])).values()];
  const rootKeys = roots.map(formatPublicKey);
  const { threshold = 1 } = options;
  if (signers.length < threshold && threshold <= roots.length) {
    throw misuse(
      `a threshold of ${threshold} needs that many roots to sign, and ${signers.length} did`,
      "give --key once for each",
    );
  }
  const admin = roots.length === 1 ? roots[0].fingerprint : null;

  // A fresh clone of a hub has an identity that it has not fetched, and a second would be for good.
  await findTrust(workspace);
  const { repoId } = await transact(workspace, { kind: "local" }, async (objects) => {
    const existing = await hub.trust();
    if (existing) {
      throw failure(
        `this repository already has the identity ${existing.repoId}`,
        "`waymark hub members` shows who holds what",
      );
    }
    const now = context.now();
    const { commit, repoId } = await writeGenesis(objects, { rootKeys, threshold }, signers, now);
    const trust = { repoId, genesis: commit, head: commit };
    const grant = { type: "trust.grant", publicKey: rootKeys[0] } as const;
    const drafts = admin ? [{ ...grant, subject: admin, capabilities: ["repo.admin"] }] : [];
    const log = await stage(objects, { ref: TRUST_REF, from: null, trust, now }, drafts, signers);
    return { repoId, updates: [{ name: GENESIS_REF, from: null, to: commit }, ...log.updates] };
  });
  return { repo: repoId, roots: roots.map(({ fingerprint }) => fingerprint), threshold, admin };
}
