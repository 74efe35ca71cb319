import { dirname } from "pathe";
import { concat } from "../../bytes.ts";
import { ifPresent, openInFolder, remove, writeAll } from "../../files.ts";
import { FileBytes, heldBytes, type StoredBytes } from "./stored_bytes.ts";

/** How much waits in memory before it goes to the file. */
const BUFFER_BYTES = 512 * 1024;
/** Chunks this large are written one by one, rather than copied together first. */
const LARGE_CHUNK = 8 * 1024;
const READ_ONLY = 0o444;

/** Git's own prefix, so that `git prune` also clears what a killed process left. */
export const TEMPORARY_PREFIX = "tmp_pack_waymark_";

/** A file being made: in memory while it is small, then under a temporary name in `folder`. */
export class Spool implements StoredBytes {
  size = 0;
  readonly #path: string;
  #waiting: Uint8Array[] = [];
  #file?: Deno.FsFile;
  #flushed = 0;
  #settled?: number;
  #reader?: StoredBytes;

  constructor(readonly folder: string) {
    this.#path = `${folder}/${TEMPORARY_PREFIX}${crypto.randomUUID()}`;
  }

  append(bytes: Uint8Array): void {
    this.#waiting.push(bytes);
    this.size += bytes.length;
    this.#reader = undefined;
    if (this.size - this.#flushed > BUFFER_BYTES) this.flush();
  }

  read(offset: number, length: number): Uint8Array {
    return this.#stored().read(offset, length);
  }

  peek(offset: number, length: number): Uint8Array {
    return this.#stored().peek(offset, length);
  }

  /** Replaces the first bytes. */
  overwriteStart(bytes: Uint8Array): void {
    const file = this.flush();
    file.seekSync(0, Deno.SeekMode.Start);
    writeAll(file, bytes);
    this.#reader = undefined;
  }

  truncate(size: number): void {
    this.flush().truncateSync(size);
    this.size = this.#flushed = size;
    this.#settled = this.#reader = undefined;
  }

  /** Puts all of it on the disk from another thread, so that `saveAs` need not wait for that. */
  async settle(): Promise<void> {
    const { size } = this;
    if (this.#settled === size) return;
    await this.flush().syncData();
    this.#settled = size;
  }

  /** Puts all of it on the disk, unless it is there. */
  sync(): void {
    if (this.#settled !== this.size) this.flush().syncDataSync();
    this.#settled = this.size;
  }

  /** Gives the file its name, once all of it is on the disk. */
  saveAs(path: string): void {
    this.sync();
    const rename = (): boolean => {
      Deno.renameSync(this.#path, path);
      return true;
    };
    // `git gc` removes empty folders, even one that has just been made.
    while (!ifPresent(rename)) {
      // This throws if it is the file that has gone.
      Deno.statSync(this.#path);
      Deno.mkdirSync(dirname(path), { recursive: true });
    }
    this.#file!.close();
    this.#file = undefined;
  }

  [Symbol.dispose](): void {
    if (!this.#file) return;
    this.#file.close();
    this.#file = undefined;
    remove(this.#path);
  }

  #stored(): StoredBytes {
    return this.#reader ??= this.#file
      ? new FileBytes(this.flush(), this.size)
      : heldBytes(this.#join());
  }

  #join(): Uint8Array {
    if (this.#waiting.length !== 1) this.#waiting = [concat(this.#waiting)];
    return this.#waiting[0];
  }

  /** Hands what waits in memory to the file. */
  flush(): Deno.FsFile {
    if (!this.#file) {
      const options = { read: true, write: true, createNew: true, mode: READ_ONLY };
      this.#file = openInFolder(this.#path, options);
      // The lock ends with this process, which is how a sweep tells a live file from a dead one.
      this.#file.tryLockSync(true);
    }
    if (this.#flushed === this.size) return this.#file;
    this.#file.seekSync(this.#flushed, Deno.SeekMode.Start);
    const areLarge = this.size - this.#flushed > LARGE_CHUNK * this.#waiting.length;
    for (const chunk of areLarge ? this.#waiting : [this.#join()]) writeAll(this.#file, chunk);
    this.#waiting = [];
    this.#flushed = this.size;
    return this.#file;
  }
}
