import { basename, dirname, resolve } from "pathe";
import { decode, encode } from "../bytes.ts";
import { failure } from "../errors.ts";
import {
  ifPresent,
  lockFile,
  openInFolder,
  pause,
  readAt,
  readBytes,
  readText,
  remove,
  stat,
  syncFolder,
  writeAll,
  writeAtomically,
} from "../files.ts";

const JOURNAL = "waymark/locks";
/** Starts the name of a file's next content, which no ref can have. It is listed as a lock is. */
const STAGED = "waymark~";
/** Each of our locks is a link to this file, so from its first moment it says whose it is. */
const MODEL = "waymark/held";
const OURS = "held by Waymark\n";
/** How long to wait for stock git to let go of a lock. */
const WAIT_FOR_GIT_MS = 5_000;

/**
 * Git's lock files: whoever creates `path.lock` may replace `path`.
 *
 * A killed process would leave them behind, and block every later writer. So new content can be
 * staged beforehand, and no lock need be held while the disk syncs. And Waymark's writers take turns
 * on a journal that lists the locks about to be taken, so that the next process can clear them.
 */
export class Locks implements Disposable {
  readonly #commonDir: string;
  readonly #journal: Deno.FsFile;
  /** The `.lock` files to remove at the end. */
  readonly #held = new Set<string>();
  /** For each file, the one that has its next content. */
  readonly #staged = new Map<string, string>();
  #stagings = 0;

  constructor(commonDir: string) {
    this.#commonDir = commonDir;
    this.#journal = lockFile(`${commonDir}/${JOURNAL}`);
    clearListed(commonDir, this.#journal);
  }

  /** Takes the locks on these files. */
  take(paths: readonly string[]): void {
    this.#list(paths);
    const model = `${this.#commonDir}/${MODEL}`;
    if (stat(model)?.size !== OURS.length) writeAtomically(model, OURS, { durable: false });
    for (const path of paths) {
      takeLock(`${path}.lock`, model);
      this.#held.add(`${path}.lock`);
    }
  }

  /** Puts the next content of some files on the disk beside them, where nobody reads it. */
  stage(contents: ReadonlyMap<string, Uint8Array>, mode?: number): void {
    const spares = Array.from(contents.keys(), (path) => (
      { path, spare: `${dirname(path)}/${STAGED}${this.#stagings++}` }
    ));
    this.#list(spares.map(({ spare }) => spare));
    using opened = new DisposableStack();
    const files = spares.map(({ path, spare }) => {
      const lock = `${spare}.lock`;
      this.#held.add(lock);
      // A power cut may have left one that the journal does not list.
      if (stat(lock)) remove(lock);
      const file = opened.use(
        patiently(lock, () => openInFolder(lock, { write: true, createNew: true })),
      );
      if (mode !== undefined) Deno.chmodSync(lock, mode & 0o777);
      writeAll(file, contents.get(path)!);
      this.#staged.set(path, lock);
      return file;
    });
    for (const file of files) file.syncDataSync();
  }

  /** Replaces locked files with what was staged for them. */
  commit(paths: readonly string[]): void {
    for (const path of paths) {
      const staged = this.#staged.get(path)!;
      Deno.renameSync(staged, path);
      this.#held.delete(staged);
    }
  }

  [Symbol.dispose](): void {
    using journal = this.#journal;
    for (const lock of this.#held) ifPresent(() => Deno.removeSync(lock));
    journal.truncateSync(0);
  }

  #list(paths: readonly string[]): void {
    const lines = paths.map((path) => `${path.replace(`${this.#commonDir}/`, "")}\n`);
    writeAll(this.#journal, encode(lines.join("")));
  }
}

/** Makes the renames of these files survive a power cut. */
export function syncFoldersOf(paths: readonly string[]): void {
  for (const folder of new Set(paths.map(dirname))) ifPresent(() => syncFolder(folder));
}

/** Rewrites one of git's files under its lock, unless `edit` gives nothing. */
export function rewriteLocked(
  commonDir: string,
  path: string,
  edit: (content: Uint8Array) => Uint8Array | undefined,
): void {
  {
    using locks = new Locks(commonDir);
    locks.take([path]);
    const content = edit(readBytes(path) ?? new Uint8Array());
    if (!content) return;
    // The file may hold a token, so it stays as private as it was.
    locks.stage(new Map([[path, content]]), stat(path)?.mode ?? undefined);
    locks.commit([path]);
  }
  syncFoldersOf([path]);
}

/** Clears the locks that a killed Waymark left, which would stop stock git. Mostly one `lstat`. */
export function clearAbandonedLocks(commonDir: string): void {
  const path = `${commonDir}/${JOURNAL}`;
  try {
    const { isFile, size } = Deno.lstatSync(path);
    if (!isFile || size === 0) return;
    using journal = Deno.openSync(path, { read: true, write: true });
    if (journal.tryLockSync(true)) clearListed(commonDir, journal);
  } catch {
    // There is no journal, or this process may only read, and leaves them to one that may write.
  }
}

/** Removes the file that our locks link to. The next writer makes it again. */
export function removeLockModel(commonDir: string): void {
  remove(`${commonDir}/${MODEL}`);
}

function clearListed(commonDir: string, journal: Deno.FsFile): void {
  const { size } = journal.statSync();
  if (size === 0) return;
  for (const line of decode(readAt(journal, 0, size)).split("\n").slice(0, -1)) {
    const lock = `${resolve(commonDir, line)}.lock`;
    // A lock is listed before it is taken, so git may be the one that has it.
    const isOurs = stat(lock)?.size === OURS.length && readText(lock) === OURS;
    if (isOurs || basename(lock).includes(STAGED)) remove(lock);
  }
  journal.truncateSync(0);
  journal.seekSync(0, Deno.SeekMode.Start);
}

function takeLock(lock: string, model: string): void {
  patiently(lock, () => {
    try {
      Deno.linkSync(model, lock);
    } catch (error) {
      if (error instanceof Deno.errors.AlreadyExists) throw error;
      // The folder is missing, or this file system or this user can make no such link.
      Deno.mkdirSync(dirname(lock), { recursive: true });
      Deno.writeTextFileSync(lock, OURS, { createNew: true });
    }
  });
}

/** Creates a lock file, waiting for git to get out of the way. */
function patiently<T>(lock: string, create: () => T): T {
  const deadline = performance.now() + WAIT_FOR_GIT_MS;
  while (true) {
    try {
      return create();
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
