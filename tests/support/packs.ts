import { concat, encode } from "../../src/bytes.ts";
import { deflate } from "../../src/git/deflate.ts";
import { digest, type Oid, SHA1 } from "../../src/git/hash.ts";
import { type GitObject, hashObject, type ObjectType } from "../../src/git/object.ts";
import { DeltaEncoder } from "../../src/git/outgoing/delta_encoder.ts";
import { encodeEntryHeader, type EntryKind } from "../../src/git/pack/entry.ts";
import { encodePackHeader } from "../../src/git/pack/header.ts";
import type { Sandbox } from "./sandbox.ts";

/** A SHA-1 object made by hand, sound or not. */
export type Made = GitObject & { readonly id: Oid };

export function made(type: ObjectType, content: string | Uint8Array): Made {
  const bytes = typeof content === "string" ? encode(content) : content;
  return { type, bytes, id: hashObject(SHA1, type, bytes) };
}

/** A tree of `[mode and name, id]` entries, in the order given. */
export function treeOf(...entries: (readonly [string, Oid])[]): Made {
  const parts = entries.flatMap(([name, id]) => [encode(`${name}\0`), Uint8Array.fromHex(id)]);
  return made("tree", concat(parts));
}

export const SOMEONE = "Dev <dev@example.com> 1700000000 +0000";

export function commitOf(tree: Oid, ...parents: Oid[]): Made {
  const links = parents.map((parent) => `parent ${parent}\n`).join("");
  return made("commit", `tree ${tree}\n${links}author ${SOMEONE}\ncommitter ${SOMEONE}\n\nwork\n`);
}

export function entryOf(kind: EntryKind, content: Uint8Array): Uint8Array {
  return concat([encodeEntryHeader(kind), deflate(content)]);
}

/** An entry that makes `target` from `base`, which it names by id. */
export function deltaEntry(base: Made, target: Made): Uint8Array {
  const delta = new DeltaEncoder(base.bytes).encode(target.bytes, Infinity)!;
  return entryOf({ type: "ref-delta", size: delta.length, base: base.id }, delta);
}

/** Bytes with the checksum that a pack ends in. */
export function sealed(body: Uint8Array): Uint8Array {
  return concat([body, digest(SHA1, body)]);
}

/** A pack of whole objects and ready-made entries. */
export function packOf(...entries: (GitObject | Uint8Array)[]): Uint8Array {
  const encoded = entries.map((entry) =>
    entry instanceof Uint8Array
      ? entry
      : entryOf({ type: entry.type, size: entry.bytes.length }, entry.bytes)
  );
  return sealed(concat([encodePackHeader(entries.length), ...encoded]));
}

/** Bytes that do not compress, the same for the same seed. */
export function noise(length: number, seed: number): Uint8Array {
  let state = seed * 7919 + 1;
  return new Uint8Array(length).map(() => (state = Math.imul(state, 48271) + 11 | 0) >>> 23);
}

/**
 * Adds commits to `main` in a repository through `git fast-import`, a minute apart. Each edits a
 * line of a few files in a few folders, so that git finds deltas of both blobs and trees.
 */
export async function growHistory(box: Sandbox, cwd: string, commits: number): Promise<Oid> {
  const tip = box.git(cwd, "for-each-ref", "--format=%(objectname)", "refs/heads/main");
  const before = tip ? Number(box.git(cwd, "rev-list", "--count", tip)) : 0;
  const data = (text: string): string => `data ${text.length}\n${text}\n`;
  let input = "";
  for (let count = before; count < before + commits; count++) {
    const when = 1_700_000_000 + 60 * count;
    input += `commit refs/heads/main\ncommitter Dev <dev@example.com> ${when} +0000\n`;
    input += data(`change ${count}`) + (tip && count === before ? `from ${tip}\n` : "");
    for (const file of [count % 7, 7 + count % 5]) {
      const lines = Array.from({ length: 40 }, (_, line) => noise(20, file * 40 + line).toHex());
      lines[count % 40] = `edited in ${count}`;
      input += `M 100644 inline src/part${file % 3}/file${file}.txt\n${data(lines.join("\n"))}`;
    }
  }
  const { code, stderr } = await box.run(["git", "fast-import", "--quiet"], { cwd, input });
  if (code !== 0) throw new Error(stderr);
  return box.git(cwd, "rev-parse", "main");
}
