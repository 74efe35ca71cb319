import { decode } from "../../bytes.ts";
import { messageOf } from "../../errors.ts";
import { ifPresent, listFolder, readAt, readBytes, remove, stat, syncFolder } from "../../files.ts";
import { type Chunks, inflate, inflateChunks } from "../deflate.ts";
import { type HashKind, isOid, type Oid } from "../hash.ts";
import { inflateStart, MAX_START_BYTES } from "../inflater.ts";
import { corrupt, encodeHeader, type GitObject, type ObjectHeader, typeNamed } from "../object.ts";
import type { ObjectSource } from "./store.ts";

/** Enough of a file to hold its first block's code tables and the object header after them. */
const START_SIZE = 512;
const HEADER_BYTES = 32;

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
      // One pass gives the header and all of a small object.
      const count = stored.length < MAX_START_BYTES / 2 ? MAX_START_BYTES : HEADER_BYTES;
      const start = inflateStart(stored, count);
      const { type, size, length } = parseHeader(start);
      const whole = start.length < count ? start : inflate(stored, length + size);
      if (whole.length !== length + size) throw new Error("it is not the size that it claims");
      return { type, bytes: new Uint8Array(whole.buffer, whole.byteOffset + length, size) };
    });
  }

  header(id: Oid): ObjectHeader | undefined {
    using file = ifPresent(() => Deno.openSync(this.pathOf(id)));
    if (!file) return undefined;
    const stored = readAt(file, 0, START_SIZE);
    const { type, size } = this.#decoding(
      id,
      () => parseHeader(inflateStart(stored, HEADER_BYTES)),
    );
    return { type, size };
  }

  stream(id: Oid): Chunks | undefined {
    const header = this.header(id);
    return header && contentOf(this.pathOf(id), encodeHeader(header).length);
  }

  /** Its ids, or those that start with these hex digits. */
  list(prefix: string = ""): Oid[] {
    return this.inFans((fan) => fan.startsWith(prefix.slice(0, 2)))
      .filter((id) => id.startsWith(prefix));
  }

  /** The ids in some of the folders, each of which is named by two hex digits. */
  inFans(isWanted: (fan: string) => boolean): Oid[] {
    return listFolder(this.folder)
      .filter(({ name }) => name.length === 2 && isWanted(name))
      .flatMap((fan) => listFolder(`${this.folder}/${fan.name}`).map(({ name }) => fan.name + name))
      .filter((id) => isOid(this.hash, id));
  }

  /** Removes an object for good: a power cut does not bring it back. */
  remove(id: Oid): void {
    if (!this.has(id)) return;
    remove(this.pathOf(id));
    ifPresent(() => syncFolder(`${this.folder}/${id.slice(0, 2)}`));
  }

  #decoding<T>(id: Oid, read: () => T): T {
    try {
      return read();
    } catch (error) {
      throw corrupt(this.pathOf(id), messageOf(error));
    }
  }
}

function parseHeader(start: Uint8Array): ObjectHeader & { readonly length: number } {
  const [header, name, size] =
    /^(\w+) (\d{1,15})\0/.exec(decode(start.subarray(0, HEADER_BYTES))) ?? [""];
  const type = typeNamed(name);
  if (!type) throw new Error("it has no object header");
  return { type, size: Number(size), length: header.length };
}

async function* contentOf(path: string, headerLength: number): AsyncGenerator<Uint8Array> {
  let skip = headerLength;
  for await (const chunk of inflateChunks(Deno.openSync(path).readable)) {
    if (chunk.length > skip) yield chunk.subarray(skip);
    skip = Math.max(0, skip - chunk.length);
  }
}
