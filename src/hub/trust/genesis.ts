import * as z from "zod/mini";
import { failure, unlessFailing, type WaymarkError } from "../../errors.ts";
import { readCommit } from "../../git/commit.ts";
import type { Oid } from "../../git/hash.ts";
import type { ObjectStore } from "../../git/objects/store.ts";
import { entryAt } from "../../git/tree.ts";
import { parseJson } from "../../json.ts";
import { once } from "../../once.ts";
import { fingerprintOf, parsePublicKey } from "../../ssh/public_key.ts";
import { readRecord } from "../log/stored.ts";
import { rootFields } from "./events.ts";

export interface Root {
  readonly fingerprint: string;
  /** The key as an OpenSSH line. */
  readonly publicKey: string;
}

/** The root keys, and how many of them make a quorum. */
export interface Roots {
  readonly roots: readonly Root[];
  readonly threshold: number;
}

/** A repository's identity. */
export interface Genesis extends Roots {
  readonly commit: Oid;
  readonly repoId: string;
}

const genesisSchema = once(() =>
  z.object({
    version: z.literal(1),
    objectFormat: z.enum(["sha1", "sha256"]),
    uuid: z.string(),
    ...rootFields(),
  })
);

/** The fingerprint of an OpenSSH public key line; null if it is none. */
export function fingerprintOfLine(line: string): string | null {
  return unlessFailing(() => parsePublicKey(line).fingerprint) ?? null;
}

/** The roots that a genesis or a root change names, or what is wrong with them. */
export function parseRoots(
  { rootKeys, threshold }: { readonly rootKeys: readonly string[]; readonly threshold: number },
): Roots | string {
  const roots: Root[] = [];
  for (const publicKey of rootKeys) {
    const fingerprint = fingerprintOfLine(publicKey);
    if (fingerprint === null) return "a root key is not an OpenSSH Ed25519 key";
    roots.push({ fingerprint, publicKey });
  }
  if (new Set(roots.map(({ fingerprint }) => fingerprint)).size < roots.length) {
    return "a root key is listed twice";
  }
  if (threshold < 1 || threshold > roots.length) {
    return `the threshold must be from 1 to the number of root keys, ${roots.length}`;
  }
  return { roots, threshold };
}

/** The RepoID of a genesis commit. It checks no signature. */
export function repoIdOf(objects: ObjectStore, commit: Oid): string {
  const entry = entryAt(objects, readCommit(objects, commit).tree, "genesis.json");
  if (!entry) throw unusable("it holds no genesis.json");
  return fingerprintOf(objects.read(entry.id).bytes);
}

/** Reads a genesis commit. Throws unless it is well formed and a quorum of its roots signed it. */
export async function readGenesis(objects: ObjectStore, commit: Oid): Promise<Genesis> {
  const record = await readRecord(objects, commit, "genesis")?.record;
  if (!record?.payload) throw unusable(record?.problem ?? "it holds no genesis.json");
  if (record.parents.length > 0) throw unusable("it has a parent");
  if (record.padded) throw unusable("it holds files besides its payload and signatures");

  const genesis = parseJson(genesisSchema(), record.payload, "genesis.json");
  if (genesis.objectFormat !== objects.hash.name) {
    throw unusable(`it was made for a ${genesis.objectFormat} repository`);
  }
  const roots = parseRoots(genesis);
  if (typeof roots === "string") throw unusable(roots);
  const signed = roots.roots.filter(({ fingerprint }) => record.signers.includes(fingerprint));
  if (signed.length < roots.threshold) {
    throw unusable(`${signed.length} of its roots signed it, and it needs ${roots.threshold}`);
  }
  return { ...roots, commit, repoId: fingerprintOf(objects.read(record.blob!).bytes) };
}

function unusable(why: string): WaymarkError {
  return failure(`the genesis cannot be used: ${why}`);
}
