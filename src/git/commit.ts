import { concat, decode } from "../bytes.ts";
import type { HashKind, Oid } from "./hash.ts";
import { encodeHeaded, type Header, parseHeaded } from "./headers.ts";
import { formatIdentity, type Identity, parseIdentity } from "./identity.ts";
import { corrupt } from "./object.ts";
import { type ObjectReader, type ObjectStore, readTyped } from "./objects/store.ts";

export interface Commit {
  readonly tree: Oid;
  readonly parents: readonly Oid[];
  readonly author: Identity;
  readonly committer: Identity;
  /** The other headers, in order: signatures, `encoding`, `mergetag` and any unknown one. */
  readonly extra?: readonly Header[];
  readonly message: string;
}

const ID = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/;
const NEWLINE = 0x0a;
const SPACE = 0x20;

export function parseCommit(bytes: Uint8Array, id: Oid = "object"): Commit {
  const { headers, message } = parseHeaded(bytes);
  let next = 0;
  const take = (name: string): string | undefined =>
    headers[next]?.[0] === name ? headers[next++][1] : undefined;

  const tree = take("tree");
  const parents: Oid[] = [];
  for (let parent = take("parent"); parent !== undefined; parent = take("parent")) {
    parents.push(parent);
  }
  if (tree === undefined || !ID.test(tree) || !parents.every((parent) => ID.test(parent))) {
    throw corrupt(`commit ${id}`, "its tree or a parent is not an object id");
  }
  const author = parseIdentity(take("author") ?? "");
  const committer = parseIdentity(take("committer") ?? "");
  return { tree, parents, author, committer, extra: headers.slice(next), message };
}

export function encodeCommit(commit: Commit): Uint8Array {
  return encodeHeaded({
    headers: [
      ["tree", commit.tree],
      ...commit.parents.map((parent): Header => ["parent", parent]),
      ["author", formatIdentity(commit.author)],
      ["committer", formatIdentity(commit.committer)],
      ...commit.extra ?? [],
    ],
    message: commit.message,
  });
}

export function readCommit(objects: ObjectReader, id: Oid): Commit {
  return parseCommit(readTyped(objects, id, "commit"), id);
}

export function writeCommit(objects: ObjectStore, commit: Commit): Oid {
  return objects.write("commit", encodeCommit(commit));
}

/** The first line of a commit's message. */
export function subjectOf(commit: Commit): string {
  return commit.message.trimStart().split("\n", 1)[0];
}

/** The header in which a commit of this object format carries its signature. */
export function signatureHeader(hash: HashKind): string {
  return hash.name === "sha1" ? "gpgsig" : "gpgsig-sha256";
}

export interface SignedCommit {
  readonly signature: string;
  /** Exactly what was signed: the commit's bytes without any signature header. */
  readonly payload: Uint8Array;
}

/** Splits a signed commit. Works on bytes, since a message need not be UTF-8. */
export function splitSignature(bytes: Uint8Array, hash: HashKind): SignedCommit | undefined {
  const signature = parseHeaded(bytes).headers.find(([name]) => name === signatureHeader(hash));
  if (!signature) return undefined;
  const kept: Uint8Array[] = [];
  let start = 0;
  let inSignature = false;
  while (start < bytes.length && bytes[start] !== NEWLINE) {
    const line = bytes.subarray(start, bytes.indexOf(NEWLINE, start) + 1 || bytes.length);
    if (line[0] !== SPACE) inSignature = /^gpgsig(-sha256)? /.test(decode(line));
    if (!inSignature) kept.push(line);
    start += line.length;
  }
  return { signature: `${signature[1]}\n`, payload: concat([...kept, bytes.subarray(start)]) };
}
