import * as z from "zod/mini";
import { decode } from "../../bytes.ts";
import { unlessFailing } from "../../errors.ts";
import { parseCommit } from "../../git/commit.ts";
import type { Oid } from "../../git/hash.ts";
import type { ObjectHeader } from "../../git/object.ts";
import type { ObjectStore } from "../../git/objects/store.ts";
import { FILE_MODE, readTree } from "../../git/tree.ts";
import { parseJson } from "../../json.ts";
import { once } from "../../once.ts";
import { fingerprintOf } from "../../ssh/public_key.ts";
import { parseSignature } from "../../ssh/signature.ts";
import { verifySignature } from "../../ssh/verify.ts";
import { MAX_SIGNATURES, MAX_STORED_BYTES } from "../limits.ts";
import { SIGNATURE_NAMESPACE } from "../names.ts";
import { text } from "./fields.ts";

/** What the two files of a record are called: `<stem>.json` and `<stem>.sig`. */
export type Stem = "genesis" | "entry" | "event" | "policy";

/** One commit of a log, with its signatures checked. It depends on nothing but the commit's id. */
export interface StoredRecord {
  readonly commit: Oid;
  readonly parents: readonly Oid[];
  /** The payload's blob; null for a join. */
  readonly blob: Oid | null;
  readonly size: number;
  /** The bytes that reading it takes: its signatures, and its payload once for each of them. */
  readonly weight: number;
  readonly payload: string | null;
  /** Why there is no payload to read. */
  readonly problem: string | null;
  /** The payload's blob is not in the repository. */
  readonly missing: boolean;
  /** The fingerprints of the keys whose signatures are valid. */
  readonly signers: readonly string[];
  /** The key that the first signature names. It is all that is known once the payload is gone. */
  readonly claimedSigner: string | null;
  /** The tree holds more than the record's two files. */
  readonly padded: boolean;
}

/** A commit that was read, and the check of its signatures, which is under way. */
export interface Reading<Record = StoredRecord> {
  readonly parents: readonly Oid[];
  readonly weight: number;
  readonly record: Promise<Record>;
}

const signatureFile = once(() => z.array(text()));

/** Reads a record or a join; null if the object is neither. */
export function readRecord(objects: ObjectStore, commit: Oid, stem: Stem): Reading | null {
  const object = objects.read(commit);
  if (object.type !== "commit") return null;
  const { tree, parents } = parseCommit(object.bytes, commit);
  const entries = readTree(objects, tree);
  const [blob, sig] = [`${stem}.json`, `${stem}.sig`].map((file) =>
    entries.find(({ name, mode }) => name === file && mode === FILE_MODE)?.id
  );
  if (blob === undefined && entries.length > 0) return null;

  const bare: StoredRecord = {
    commit,
    parents,
    blob: blob ?? null,
    size: 0,
    weight: 0,
    payload: null,
    problem: null,
    missing: false,
    signers: [],
    claimedSigner: null,
    padded: entries.length > (sig === undefined ? 1 : 2),
  };
  if (blob === undefined) return { parents, weight: 0, record: Promise.resolve(bare) };

  const signatures = sig === undefined ? [] : readSignatures(objects, sig);
  const unread = (problem: string, missing = false): Reading => {
    const claimedSigner = claimedSignerOf(signatures?.[0]);
    return {
      parents,
      weight: 0,
      record: Promise.resolve({ ...bare, problem, missing, claimedSigner }),
    };
  };
  const header = objects.header(blob);
  if (header === undefined) return unread("its payload is missing", true);
  if (!isSmallBlob(header)) return unread("its payload is too large");
  if (signatures === null) return unread("its signature file is not a list of signatures");
  // A purge may take the payload at this very moment.
  const bytes = objects.find(blob)?.bytes;
  if (bytes === undefined) return unread("its payload is missing", true);

  const size = bytes.length;
  const weight = signatures.reduce((sum, { length }) => sum + length + size, 0) || size;
  const record = signersOf(signatures, bytes).then((signers) => ({
    ...bare,
    size,
    weight,
    payload: decode(bytes),
    signers,
    claimedSigner: signatures.length === 1 && signers[0] || claimedSignerOf(signatures[0]),
  }));
  return { parents, weight, record };
}

function isSmallBlob({ type, size }: ObjectHeader): boolean {
  return type === "blob" && size <= MAX_STORED_BYTES;
}

function readSignatures(objects: ObjectStore, sig: Oid): string[] | null {
  const header = objects.header(sig);
  if (header && !isSmallBlob(header)) return null;
  const { bytes } = objects.read(sig);
  return unlessFailing(() => parseJson(signatureFile(), bytes, "a signature file"))
    ?.slice(0, MAX_SIGNATURES) ?? null;
}

function claimedSignerOf(signature: string | undefined): string | null {
  if (signature === undefined) return null;
  return unlessFailing(() => fingerprintOf(parseSignature(signature).key)) ?? null;
}

async function signersOf(signatures: readonly string[], payload: Uint8Array): Promise<string[]> {
  const keys = await Promise.all(
    signatures.map((signature) => verifySignature(signature, payload, SIGNATURE_NAMESPACE)),
  );
  return [...new Set(keys.flatMap((signer) => signer?.fingerprint ?? []))];
}
