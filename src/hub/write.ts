import { v7 } from "uuid";
import * as z from "zod/mini";
import { encode } from "../bytes.ts";
import { misuse } from "../errors.ts";
import { readCommit, writeCommit } from "../git/commit.ts";
import type { Oid } from "../git/hash.ts";
import { type Identity, identityAt } from "../git/identity.ts";
import type { ObjectStore } from "../git/objects/store.ts";
import { writeFiles, writeTree } from "../git/tree.ts";
import { formatJson } from "../json.ts";
import { fingerprintOf } from "../ssh/public_key.ts";
import type { Signer } from "../ssh/signer.ts";
import { type Draft, eventsOf } from "./kinds/kinds.ts";
import { MAX_PAYLOAD_BYTES } from "./limits.ts";
import { faultyField, schemaOf } from "./log/events.ts";
import { qualify } from "./log/fields.ts";
import type { Stem } from "./log/stored.ts";
import { parseLogRef, SIGNATURE_NAMESPACE, TRUST_REF } from "./names.ts";
import { parseRoots } from "./trust/genesis.ts";
import type { Trust } from "./trust/trust.ts";

/** Where and when a record is written. */
export interface Placement {
  /** The log's ref: the trust log, or one under `refs/hub/`. */
  readonly ref: string;
  /** The log's tip; none for its first record, and the genesis for the trust log's. */
  readonly parents: readonly Oid[];
  readonly trust: Pick<Trust, "repoId" | "head">;
  readonly now: Date;
}

/** A payload's exact bytes and its armoured signatures. */
export interface SignedRecord {
  readonly id: string;
  readonly type: string;
  readonly payload: Uint8Array;
  readonly signatures: readonly string[];
}

/** A new id for a log or an event: a UUIDv7. */
export function newId(now: Date): string {
  return v7({ msecs: now.getTime() });
}

/** Makes a draft's payload and signs it. Throws if the draft is malformed or too large. */
export async function signRecord(
  draft: Draft,
  { ref, parents, trust, now }: Placement,
  signers: readonly Signer[],
): Promise<SignedRecord> {
  const name = parseLogRef(ref);
  const { type, id = newId(now) } = draft;
  const schema = schemaOf(eventsOf(ref), type);
  if (!schema) throw misuse(`${type} is not an event of ${ref}`);
  const fields = schema.safeParse(draft);
  if (!fields.success) throw misuse(`cannot write ${type}: ${faultyField(fields.error)}`);

  const payload = encode(formatJson({
    version: 1,
    type,
    repo: trust.repoId,
    ...name && { [name.kind]: name.id },
    id,
    issuedAt: now.toISOString(),
    ...name && { trustHead: qualify(trust.head) },
    parents: parents.map(qualify),
    ...z.encode(schema, fields.data),
  }));
  if (payload.length > MAX_PAYLOAD_BYTES) {
    throw misuse(
      `this ${type} takes ${payload.length} bytes, and a record may take ${MAX_PAYLOAD_BYTES}`,
      "shorten it; a whole conversation belongs in a Point or a transcript",
    );
  }
  return { id, type, payload, signatures: await signAll(payload, signers) };
}

/** Stores a signed record as a commit. It moves no ref. */
export function writeRecord(
  objects: ObjectStore,
  { id, type, ...signed }: SignedRecord,
  { ref, parents, now }: Omit<Placement, "trust">,
): Oid {
  const tree = writeSigned(objects, ref === TRUST_REF ? "entry" : "event", signed);
  return writeCommit(objects, { tree, parents, ...byHub(now), message: `${type} ${id}\n` });
}

/** Unites diverged heads. Replicas that join the same heads make the same commit. */
export function writeJoin(objects: ObjectStore, heads: readonly Oid[]): Oid {
  const parents = [...new Set(heads)].sort();
  const newest = Math.max(...parents.map((head) => readCommit(objects, head).committer.time));
  const by = byHub(new Date(newest * 1000));
  return writeCommit(objects, { tree: writeTree(objects, []), parents, ...by, message: "join\n" });
}

/** Stores a new identity, with root keys given as OpenSSH lines. It moves no ref. */
export async function writeGenesis(
  objects: ObjectStore,
  roots: { readonly rootKeys: readonly string[]; readonly threshold: number },
  signers: readonly Signer[],
  now: Date,
): Promise<{ commit: Oid; repoId: string }> {
  const checked = parseRoots(roots);
  if (typeof checked === "string") throw misuse(checked);
  const payload = encode(formatJson({
    version: 1,
    objectFormat: objects.hash.name,
    uuid: crypto.randomUUID(),
    rootKeys: roots.rootKeys,
    threshold: roots.threshold,
  }));
  const repoId = fingerprintOf(payload);
  const signatures = await signAll(payload, signers);
  const tree = writeSigned(objects, "genesis", { payload, signatures });
  const message = `genesis ${repoId}\n`;
  return { commit: writeCommit(objects, { tree, parents: [], ...byHub(now), message }), repoId };
}

/** The author and committer of every commit that the hub makes. Signatures say who wrote it. */
export function byHub(at: Date): { author: Identity; committer: Identity } {
  const identity = identityAt("Waymark", "hub@localhost", at);
  return { author: identity, committer: identity };
}

/** One at a time, since a key may ask for a passphrase or a touch. */
async function signAll(payload: Uint8Array, signers: readonly Signer[]): Promise<string[]> {
  const signatures: string[] = [];
  for (const signer of signers) signatures.push(await signer.sign(payload, SIGNATURE_NAMESPACE));
  return signatures;
}

function writeSigned(
  objects: ObjectStore,
  stem: Stem,
  { payload, signatures }: Pick<SignedRecord, "payload" | "signatures">,
): Oid {
  return writeFiles(objects, {
    [`${stem}.json`]: payload,
    [`${stem}.sig`]: encode(formatJson(signatures)),
  });
}
