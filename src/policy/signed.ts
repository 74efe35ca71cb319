/** The rules as a signed record, so that they can cross a remote that has no door. */
import { encode } from "../bytes.ts";
import { writeCommit } from "../git/commit.ts";
import type { Oid } from "../git/hash.ts";
import type { ObjectStore } from "../git/objects/store.ts";
import { writeFiles } from "../git/tree.ts";
import type { Hub } from "../hub/hub.ts";
import { decodePayload, envelopeSchema } from "../hub/log/events.ts";
import { qualify } from "../hub/log/fields.ts";
import { readRecord } from "../hub/log/stored.ts";
import { SIGNATURE_NAMESPACE } from "../hub/names.ts";
import { authorize } from "../hub/trust/authority.ts";
import type { Trust } from "../hub/trust/trust.ts";
import { byHub, newId } from "../hub/write.ts";
import { formatJson } from "../json.ts";
import type { Signer } from "../ssh/signer.ts";
import { POLICY_FILE } from "./document.ts";

const TYPE = "policy.set";

/** Whether a field of `policy.json` says where it was signed, and so is no rule. */
export function isEnvelopeField(name: string): boolean {
  return Object.hasOwn(envelopeSchema().shape, name);
}

/** Where new rules go, and who signs them, if anyone does. */
export interface Issue {
  readonly parent: Oid | null;
  readonly now: Date;
  readonly signing?: { readonly trust: Trust; readonly signer: Signer };
}

/** Stores rules as a commit. It moves no ref. */
export async function writePolicyCommit(
  objects: ObjectStore,
  fields: Readonly<Record<string, unknown>>,
  { parent, now, signing }: Issue,
): Promise<Oid> {
  const parents = parent === null ? [] : [parent];
  const envelope = signing && {
    type: TYPE,
    repo: signing.trust.repoId,
    id: newId(now),
    issuedAt: now.toISOString(),
    trustHead: qualify(signing.trust.head),
    parents: parents.map(qualify),
  };
  const rules = Object.entries(fields).filter(([name]) => !isEnvelopeField(name));
  const payload = encode(formatJson({ version: 1, ...envelope, ...Object.fromEntries(rules) }));
  const signature = await signing?.signer.sign(payload, SIGNATURE_NAMESPACE);
  const tree = writeFiles(objects, {
    [POLICY_FILE]: payload,
    ...signature && { "policy.sig": encode(formatJson([signature])) },
  });
  return writeCommit(objects, { tree, parents, ...byHub(now), message: "policy\n" });
}

/**
 * The holder of `policy.write` who signed the rules of this very commit, if one did. With `now`,
 * they must hold it still. The parents are signed too, so old rules cannot be put on top of new.
 */
export async function signerOfPolicy(
  hub: Hub,
  commit: Oid,
  now: Date | null,
): Promise<string | null> {
  const trust = await hub.trust();
  const stored = await readRecord(hub.repo.objects, commit, "policy")?.record;
  if (!trust || !stored?.payload || stored.signers.length === 0) return null;
  const { envelope, event } = decodePayload({ [TYPE]: () => ({}) }, stored.payload);
  if (!event || envelope.repo !== trust.repoId) return null;
  if (envelope.parents?.join() !== stored.parents.join()) return null;
  const candidate = { stored, envelope, event, arrivesAt: now };
  const authority = authorize(trust, candidate, [], ["policy.write"]);
  return authority.status === "accepted" ? authority.signer : null;
}
