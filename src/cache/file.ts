import { dirname } from "pathe";
import { lockFile, remove, stat } from "../files.ts";
import { guarded } from "./database.ts";
import { DamagedIndex } from "./seal.ts";

/** The time, in seconds, that the file is given after each of our own writes. */
const OUR_MARK = 1_000_000_000;

/**
 * The index on disk. SQLite reads many kinds of damage as rows that are simply not there, so the
 * file carries a mark that any other writer, or a crash in mid-write, takes off: a fixed time.
 */
export class IndexFile {
  constructor(readonly path: string) {}

  /** Makes its folder, and gives its path. */
  place(): string {
    Deno.mkdirSync(dirname(this.path), { recursive: true });
    return this.path;
  }

  /** Throws `DamagedIndex` unless Waymark was the last to write to it. */
  check(): void {
    if (this.#isMarked()) return;
    // One of our own may be writing, and will have put the mark back when it lets go.
    using _lock = this.#lock();
    this.#demandMark();
  }

  /** Runs a write as the only writer, and marks the file unless `work` throws. */
  write<T>(work: () => T): T {
    using _lock = this.#lock();
    this.#demandMark();
    const result = work();
    guarded(() => Deno.utimeSync(this.path, new Date(), OUR_MARK));
    return result;
  }

  remove(): void {
    if (!stat(this.path)) return;
    using _lock = this.#lock();
    remove(`${this.path}-journal`);
    remove(this.path);
  }

  #isMarked(): boolean {
    const info = guarded(() => stat(this.path));
    return !info?.size || info.mtime?.getTime() === OUR_MARK * 1000;
  }

  #demandMark(): void {
    if (!this.#isMarked()) throw new DamagedIndex("something else wrote to it");
  }

  #lock(): Deno.FsFile {
    return guarded(() => lockFile(`${dirname(this.path)}/index.lock`));
  }
}
