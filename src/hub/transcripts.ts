import { failure, misuse } from "../errors.ts";
import { ifPresent, openInFolder, remove, stat, syncFolder, writeAll } from "../files.ts";
import type { Chunks } from "../git/deflate.ts";
import { createHasher, SHA256 } from "../git/hash.ts";
import type { Repository } from "../git/repository.ts";
import { MAX_TRANSCRIPT_BYTES } from "./limits.ts";

// A transcript is a side object: a file named by its hash, outside git's objects. A redaction
// deletes it and leaves a marker, so that the same bytes are never taken in again.

type Place = Pick<Repository, "commonDir">;

function folderOf({ commonDir }: Place): string {
  return `${commonDir}/waymark/transcripts`;
}

function pathOf(repo: Place, hash: string): string {
  const [, hex] = /^sha256:([0-9a-f]{64})$/.exec(hash) ?? [];
  if (!hex) throw misuse("a transcript's hash is `sha256:` and 64 hex digits");
  return `${folderOf(repo)}/${hex}`;
}

/** The size of a transcript that is here; null if it is not, which is no fault. */
export function transcriptSize(repo: Place, hash: string): number | null {
  return stat(pathOf(repo, hash))?.size ?? null;
}

/** A transcript's bytes; null if it is not here. */
export function openTranscript(repo: Place, hash: string): ReadableStream<Uint8Array> | null {
  return ifPresent(() => Deno.openSync(pathOf(repo, hash)))?.readable ?? null;
}

/** Whether a transcript that is here holds one of the texts, as it is or as a JSON string. */
export async function transcriptQuotes(
  repo: Place,
  hash: string,
  texts: readonly string[],
): Promise<boolean> {
  const quotes = texts.flatMap((text) => [text, JSON.stringify(text).slice(1, -1)]);
  const overlap = Math.max(...quotes.map(({ length }) => length));
  const decoder = new TextDecoder();
  let window = "";
  for await (const chunk of openTranscript(repo, hash) ?? []) {
    window = window.slice(-overlap) + decoder.decode(chunk, { stream: true });
    if (quotes.some((quote) => window.includes(quote))) return true;
  }
  return false;
}

/** Whether a redaction has deleted this transcript. */
export function isRedactedTranscript(repo: Place, hash: string): boolean {
  return !!stat(`${pathOf(repo, hash)}.redacted`);
}

/** Stores a transcript. Throws if it is too large, was redacted, or is not the `expected` one. */
export async function putTranscript(
  repo: Place,
  chunks: Chunks,
  expected?: string,
): Promise<{ hash: string; size: number }> {
  const temporary = `${folderOf(repo)}/tmp_${crypto.randomUUID()}`;
  const hasher = createHasher(SHA256, Infinity);
  let size = 0;
  try {
    {
      using file = openInFolder(temporary, { write: true, createNew: true });
      for await (const chunk of chunks) {
        size += chunk.length;
        if (size > MAX_TRANSCRIPT_BYTES) {
          throw misuse(`a transcript may take ${MAX_TRANSCRIPT_BYTES} bytes`);
        }
        hasher.update(chunk);
        writeAll(file, chunk);
      }
      await file.syncData();
    }
    const hash = `sha256:${hasher.digest().toHex()}`;
    if (expected !== undefined && hash !== expected) {
      throw misuse(`the transcript's hash is ${hash}, not ${expected}`);
    }
    const path = pathOf(repo, hash);
    Deno.renameSync(temporary, path);
    // Asked after the rename, so that a redaction at the same moment cannot be missed.
    if (isRedactedTranscript(repo, hash)) {
      remove(path);
      throw failure(`the transcript ${hash} was redacted, and cannot be stored again`);
    }
    syncFolder(folderOf(repo));
    return { hash, size };
  } finally {
    remove(temporary);
  }
}

/** Deletes a transcript that no record came to name. */
export function discardTranscript(repo: Place, hash: string): void {
  remove(pathOf(repo, hash));
}

/** Deletes a transcript for good. */
export function redactTranscript(repo: Place, hash: string): void {
  openInFolder(`${pathOf(repo, hash)}.redacted`, { write: true, create: true }).close();
  discardTranscript(repo, hash);
}
