import { dirname, resolve } from "pathe";
import { decode, encode } from "../bytes.ts";
import { failure } from "../errors.ts";
import {
  ifPresent,
  lockFile,
  openInFolder,
  pause,
  readAt,
  remove,
  stat,
  syncFolder,
  writeAll,
} from "../files.ts";

/** How long to wait for stock git to let go of a lock. */
const WAIT_FOR_GIT_MS = 5_000;
/** Git holds a lock for milliseconds, so one that a dead process listed is its own by this age. */
const ABANDONED_AFTER_MS = 1_000;

/**
 * Git's lock files: whoever creates `path.lock` may replace `path`, by renaming the lock onto it.
 *
 * A killed process would leave them behind, and block every later writer. So Waymark's writers take
 * turns on a journal that lists the locks about to be taken, and the next one clears what it lists.
 */
export class Locks implements Disposable {
  readonly #gitDir: string;
  readonly #journal: Deno.FsFile;
  readonly #held = new Set<string>();
  readonly #changedFolders = new Set<string>();

  constructor(commonDir: string) {
    this.#gitDir = commonDir;
    this.#journal = lockFile(`${commonDir}/waymark/locks`);
    this.#clearAbandoned();
  }

  /** Takes the locks on these files. */
  take(paths: readonly string[]): void {
    const listed = paths.map((path) => `${path.replace(`${this.#gitDir}/`, "")}\n`);
    writeAll(this.#journal, encode(listed.join("")));
    for (const path of paths) {
      createLock(`${path}.lock`);
      this.#held.add(path);
    }
  }

  /** Puts a file's next content in its lock, where nobody reads it yet. */
  stage(path: string, content: Uint8Array): void {
    using lock = Deno.openSync(`${path}.lock`, { write: true });
    writeAll(lock, content);
    lock.syncDataSync();
  }

  /** Replaces a file with what was staged for it, which also gives up its lock. */
  commit(path: string): void {
    Deno.renameSync(`${path}.lock`, path);
    this.#held.delete(path);
    this.#changedFolders.add(dirname(path));
  }

  /** Makes the commits so far survive a power cut. */
  sync(): void {
    for (const folder of this.#changedFolders) ifPresent(() => syncFolder(folder));
    this.#changedFolders.clear();
  }

  [Symbol.dispose](): void {
    using journal = this.#journal;
    for (const path of this.#held) remove(`${path}.lock`);
    journal.truncateSync(0);
  }

  #clearAbandoned(): void {
    const { size } = this.#journal.statSync();
    if (size === 0) return;
    for (const line of decode(readAt(this.#journal, 0, size)).split("\n").slice(0, -1)) {
      const lock = `${resolve(this.#gitDir, line)}.lock`;
      const written = stat(lock)?.mtime?.getTime();
      if (written === undefined) continue;
      pause(Math.min(ABANDONED_AFTER_MS, Math.max(0, written + ABANDONED_AFTER_MS - Date.now())));
      if (stat(lock)?.mtime?.getTime() === written) remove(lock);
    }
    this.#journal.truncateSync(0);
    this.#journal.seekSync(0, Deno.SeekMode.Start);
  }
}

function createLock(lock: string): void {
  const deadline = performance.now() + WAIT_FOR_GIT_MS;
  while (true) {
    try {
      return openInFolder(lock, { write: true, createNew: true }).close();
    } catch (error) {
      // NotFound: `git pack-refs` removed the folder just after it was made.
      const passing = error instanceof Deno.errors.AlreadyExists ||
        error instanceof Deno.errors.NotFound;
      if (!passing) throw error;
    }
    if (performance.now() > deadline) {
      throw failure(
        `${lock} exists`,
        "wait for git to finish; if none is running, remove that file",
      );
    }
    pause(1 + Math.random() * 4);
  }
}
