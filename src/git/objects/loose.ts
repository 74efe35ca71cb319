import { concat, decode } from "../../bytes.ts";
import { failure, messageOf } from "../../errors.ts";
import {
  ifPresent,
  listFolder,
  openInFolder,
  readAt,
  readBytes,
  remove,
  stat,
  syncFolder,
  writeAll,
  writeAtomically,
} from "../../files.ts";
import {
  type Chunks,
  deflate,
  deflateChunks,
  inflate,
  inflateAll,
  inflateChunks,
  inflateStart,
} from "../deflate.ts";
import { createHasher, type HashKind, isOid, type Oid } from "../hash.ts";
import {
  corrupt,
  encodeHeader,
  type GitObject,
  type ObjectHeader,
  type ObjectType,
} from "../object.ts";
import type { ObjectSource } from "./store.ts";

/** Enough of a file to hold its first block's code tables and the object header after them. */
const START_SIZE = 512;
/** A file takes a whole disk block anyway, so deflating less than this would only cost time. */
const ONE_BLOCK = 4080;
const SMALL_FILE = 4097;
const READ_ONLY = 0o444;

/** Objects stored one to a file: the header and the content, deflated together. */
export class LooseObjects implements ObjectSource {
  constructor(readonly folder: string, readonly hash: HashKind) {}

  pathOf(id: Oid): string {
    return `${this.folder}/${id.slice(0, 2)}/${id.slice(2)}`;
  }

  has(id: Oid): boolean {
    return stat(this.pathOf(id)) !== undefined;
  }

  find(id: Oid): GitObject | undefined {
    const stored = readBytes(this.pathOf(id));
    return stored && this.#decoding(id, () => {
      const start = startOf(stored);
      const { type, size, length } = parseHeader(start);
      const whole = stored.length < SMALL_FILE ? start : inflate(stored, length + size);
      if (whole.length !== length + size) throw new Error("it is not the size that it claims");
      return { type, bytes: new Uint8Array(whole.buffer, whole.byteOffset + length, size) };
    });
  }

  header(id: Oid): ObjectHeader | undefined {
    using file = ifPresent(() => Deno.openSync(this.pathOf(id)));
    if (!file) return undefined;
    const stored = readAt(file, 0, SMALL_FILE);
    const { type, size } = this.#decoding(id, () => parseHeader(startOf(stored)));
    return { type, size };
  }

  stream(id: Oid): Chunks | undefined {
    const header = this.header(id);
    return header && contentOf(this.pathOf(id), encodeHeader(header).length);
  }

  withPrefix(prefix: string): Oid[] {
    return listFolder(this.folder)
      .filter(({ name }) => name.length === 2 && name.startsWith(prefix.slice(0, 2)))
      .flatMap((fan) => listFolder(`${this.folder}/${fan.name}`).map(({ name }) => fan.name + name))
      .filter((id) => id.startsWith(prefix) && isOid(this.hash, id));
  }

  /** Stores an object under an id that the caller has computed. */
  put(id: Oid, { type, bytes }: GitObject): void {
    const whole = concat([encodeHeader({ type, size: bytes.length }), bytes]);
    const stored = deflate(whole, whole.length <= ONE_BLOCK ? 0 : 1);
    const temporary = temporaryIn(`${this.folder}/${id.slice(0, 2)}`);
    writeAtomically(this.pathOf(id), stored, { mode: READ_ONLY, temporary });
  }

  /** Stores an object too large to hold, whose size is known beforehand. */
  async putStream(header: ObjectHeader, chunks: Chunks): Promise<Oid> {
    const hasher = createHasher(this.hash, header.size);
    async function* hashed(): AsyncGenerator<Uint8Array> {
      let size = 0;
      hasher.update(encodeHeader(header));
      yield encodeHeader(header);
      for await (const chunk of chunks) {
        hasher.update(chunk);
        size += chunk.length;
        yield chunk;
      }
      if (size !== header.size) throw failure(`expected ${header.size} bytes, and read ${size}`);
    }

    const temporary = temporaryIn(this.folder);
    try {
      {
        using file = openInFolder(temporary, { write: true, createNew: true, mode: READ_ONLY });
        for await (const chunk of deflateChunks(hashed())) writeAll(file, chunk);
        await file.syncData();
      }
      const id = hasher.digest().toHex();
      Deno.mkdirSync(`${this.folder}/${id.slice(0, 2)}`, { recursive: true });
      Deno.renameSync(temporary, this.pathOf(id));
      return id;
    } finally {
      remove(temporary);
    }
  }

  /** Removes an object for good: a power cut does not bring it back. */
  remove(id: Oid): void {
    if (!this.has(id)) return;
    remove(this.pathOf(id));
    ifPresent(() => syncFolder(`${this.folder}/${id.slice(0, 2)}`));
  }

  /** Marks an object as just written, so that no `gc` prunes it. False if that cannot be done. */
  freshen(id: Oid): boolean {
    try {
      Deno.utimeSync(this.pathOf(id), new Date(), new Date());
      return true;
    } catch {
      return false;
    }
  }

  #decoding<T>(id: Oid, read: () => T): T {
    try {
      return read();
    } catch (error) {
      throw corrupt(this.pathOf(id), messageOf(error));
    }
  }
}

/** Git's own prefix, so that `git prune` clears what a killed writer left. */
function temporaryIn(folder: string): string {
  return `${folder}/tmp_obj_${crypto.randomUUID()}`;
}

/** All of a small file's content, or else enough of it for the header. */
function startOf(stored: Uint8Array): Uint8Array {
  return stored.length < SMALL_FILE
    ? inflateAll(stored)
    : inflateStart(stored.subarray(0, START_SIZE));
}

function parseHeader(start: Uint8Array): ObjectHeader & { readonly length: number } {
  const match = /^(commit|tree|blob|tag) (\d{1,15})\0/.exec(decode(start.subarray(0, 32)));
  if (!match) throw new Error("it has no object header");
  return { type: match[1] as ObjectType, size: Number(match[2]), length: match[0].length };
}

async function* contentOf(path: string, headerLength: number): AsyncGenerator<Uint8Array> {
  let skip = headerLength;
  for await (const chunk of inflateChunks(Deno.openSync(path).readable)) {
    if (chunk.length > skip) yield chunk.subarray(skip);
    skip = Math.max(0, skip - chunk.length);
  }
}
