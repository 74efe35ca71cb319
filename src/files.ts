import { basename, dirname, join } from "pathe";
import { decode, encode } from "./bytes.ts";
import { failure } from "./errors.ts";

const LOCK_TIMEOUT_MS = 30_000;
const SPACE = 0x20;

/** Runs a file operation, giving `undefined` if the path is absent. Other errors still throw. */
export function ifPresent<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) {
      return undefined;
    }
    throw error;
  }
}

/** A file's bytes, or `undefined` if there is no such file. */
export function readBytes(path: string): Uint8Array<ArrayBuffer> | undefined {
  return ifPresent(() => Deno.readFileSync(path));
}

/** A file's text without its byte order mark, or `undefined` if there is no such file. */
export function readText(path: string): string | undefined {
  const bytes = readBytes(path);
  return bytes && decode(bytes);
}

/** What is at a path, following links, or `undefined` if nothing is. */
export function stat(path: string): Deno.FileInfo | undefined {
  return ifPresent(() => Deno.statSync(path));
}

/** A path with its links followed, as far as it exists. */
export function realPath(path: string): string {
  return ifPresent(() => Deno.realPathSync(path)) ?? join(realPath(dirname(path)), basename(path));
}

/** A folder's entries; none if the folder is absent. */
export function listFolder(path: string): Deno.DirEntry[] {
  return ifPresent(() => Array.from(Deno.readDirSync(path))) ?? [];
}

/** The files below a folder, as paths relative to it, in order. */
export function filesBelow(folder: string): string[] {
  return listFolder(folder).flatMap(({ name, isDirectory }) =>
    isDirectory ? filesBelow(`${folder}/${name}`).map((path) => `${name}/${path}`) : name
  ).sort();
}

/** Removes a file, or a folder with its contents, if it is there. */
export function remove(path: string): void {
  ifPresent(() => Deno.removeSync(path, { recursive: true }));
}

/** Opens a file, first making its folder if that is missing. */
export function openInFolder(path: string, options: Deno.OpenOptions): Deno.FsFile {
  const file = ifPresent(() => Deno.openSync(path, options));
  if (file) return file;
  Deno.mkdirSync(dirname(path), { recursive: true });
  return Deno.openSync(path, options);
}

/** Up to `length` bytes from `offset`; fewer only at the end of the file. */
export function readAt(file: Deno.FsFile, offset: number, length: number): Uint8Array<ArrayBuffer> {
  return readInto(file, offset, new Uint8Array(length));
}

/** Fills `bytes` from `offset`, and gives the part that was filled. */
export function readInto<B extends ArrayBufferLike>(
  file: Deno.FsFile,
  offset: number,
  bytes: Uint8Array<B>,
): Uint8Array<B> {
  file.seekSync(offset, Deno.SeekMode.Start);
  let filled = 0;
  while (filled < bytes.length) {
    const count = file.readSync(bytes.subarray(filled));
    if (count === null) break;
    filled += count;
  }
  return bytes.subarray(0, filled);
}

/** Writes every byte, as one call to the system may take only some. */
export function writeAll(file: Pick<Deno.FsFile, "writeSync">, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length;) written += file.writeSync(bytes.subarray(written));
}

export interface WriteOptions {
  readonly mode?: number;
  /** False for a file that may be lost in a power cut, which saves a sync to disk. */
  readonly durable?: boolean;
  /** Where the content waits until it is whole. Must be on the same file system. */
  readonly temporary?: string;
}

/** Replaces a file in one step: a reader, or a crash, sees the old content or the new. */
export function writeAtomically(
  path: string,
  content: Uint8Array | string,
  { mode = 0o666, durable = true, temporary = `${path}.${crypto.randomUUID()}.tmp` }: WriteOptions =
    {},
): void {
  try {
    {
      using file = openInFolder(temporary, { write: true, createNew: true, mode });
      writeAll(file, typeof content === "string" ? encode(content) : content);
      if (durable) file.syncDataSync();
    }
    Deno.renameSync(temporary, path);
  } catch (error) {
    remove(temporary);
    throw error;
  }
}

/**
 * Replaces a file's content in place, for a file whose readers take damage as absence. This is several
 * times quicker than `writeAtomically`, as ext4 flushes a file that replaces another.
 */
export function overwrite(path: string, text: string): void {
  const bytes = encode(text);
  using file = openInFolder(path, { write: true, create: true });
  // Spaces cover the rest of the old content, so that JSON is whole even if a kill comes next.
  const padded = new Uint8Array(Math.max(bytes.length, file.statSync().size)).fill(SPACE);
  padded.set(bytes);
  writeAll(file, padded);
  file.truncateSync(bytes.length);
}

/** Makes the names in a folder survive a power cut. Windows has no such call, and needs none. */
export function syncFolder(path: string): void {
  if (Deno.build.os === "windows") return;
  using folder = Deno.openSync(path);
  folder.syncSync();
}

/** Blocks this thread. For the short waits of synchronous lock retries only. */
export function pause(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/**
 * Opens `path` and waits to be its only holder. Closing the file ends the hold, and so does the
 * death of the process, so such a lock is never stale.
 */
export function lockFile(path: string, timeoutMs: number = LOCK_TIMEOUT_MS): Deno.FsFile {
  const file = openInFolder(path, { read: true, write: true, create: true });
  const deadline = performance.now() + timeoutMs;
  while (!file.tryLockSync(true)) {
    if (performance.now() > deadline) {
      file.close();
      throw failure(`another Waymark process holds ${path}`, "wait for it to end, then try again");
    }
    pause(1 + Math.random() * 2);
  }
  return file;
}
