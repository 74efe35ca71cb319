import { concat } from "../../bytes.ts";
import { deflate } from "../deflate.ts";
import type { Oid } from "../hash.ts";
import { encodeHeader, type GitObject } from "../object.ts";
import { Spool } from "../pack/spool.ts";
import type { LooseObjects } from "./loose.ts";
import { MAX_UNDEFLATED_BYTES, undeflated } from "./undeflated.ts";

/**
 * Loose objects that are not yet in the repository. All are written, in one folder, before any is
 * synced: the first sync then does most of the work of the others.
 */
export class NewLoose implements Disposable {
  readonly #files = new Map<string, Spool>();

  constructor(loose: LooseObjects, objects: Iterable<readonly [Oid, GitObject]>) {
    using unfinished = new DisposableStack();
    for (const [id, { type, bytes }] of objects) {
      // A packed copy does not count: it may be about to go.
      if (loose.has(id) && freshen(loose.pathOf(id))) continue;
      const whole = concat([encodeHeader({ type, size: bytes.length }), bytes]);
      const file = unfinished.use(new Spool(loose.folder));
      // A command that has just started deflates slowly. Packing does it later, for less.
      file.append(whole.length <= MAX_UNDEFLATED_BYTES ? undeflated(whole) : deflate(whole));
      file.flush();
      this.#files.set(loose.pathOf(id), file);
    }
    unfinished.move();
  }

  /** Gets them onto the disk side by side, without holding up this thread. */
  async settle(): Promise<void> {
    await Promise.all(this.#files.values().map((file) => file.settle()));
  }

  /** Puts them in the repository. None has its name before its content is on the disk. */
  install(): void {
    for (const file of this.#files.values()) file.sync();
    for (const [path, file] of this.#files) file.saveAs(path);
  }

  [Symbol.dispose](): void {
    for (const file of this.#files.values()) file[Symbol.dispose]();
  }
}

/** Marks a file as just written, so that no `gc` prunes it. False if that cannot be done. */
function freshen(path: string): boolean {
  try {
    Deno.utimeSync(path, new Date(), new Date());
    return true;
  } catch {
    return false;
  }
}
