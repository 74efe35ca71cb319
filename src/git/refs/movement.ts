import type { Oid } from "../hash.ts";
import type { Repository } from "../repository.ts";
import { LooseRefs } from "./loose.ts";
import { isUnchanged, type Stamp, stampOf } from "./stamp.ts";

/** What the refs of one folder looked like. Plain JSON, and as small as the loose refs are few. */
export interface RefSnapshot {
  /** Stamps of `packed-refs` and of the folder. */
  readonly packed: Stamp;
  readonly folder: Stamp;
  readonly loose: Readonly<Record<string, Oid | null>>;
}

export interface Movement {
  readonly snapshot: RefSnapshot;
  /** The refs that may have moved, come or gone; null if any of them may have. */
  readonly moved: readonly string[] | null;
}

/**
 * Finds which refs directly under `folder` (such as `refs/tags/`) moved since a snapshot, whoever
 * moved them, without reading the packed ones. Read the refs themselves only after this returns.
 */
export function movedSince(repo: Repository, folder: string, before?: RefSnapshot): Movement {
  if (repo.config.get("extensions.refStorage") === "reftable") {
    const packed = stampOf(`${repo.commonDir}/reftable/tables.list`);
    const still = isUnchanged(before?.packed, packed);
    return { snapshot: { packed, folder: null, loose: {} }, moved: still ? [] : null };
  }
  // Git moves a ref by renaming a file onto it, which changes the folder's time.
  const stamp = stampOf(`${repo.commonDir}/${folder}`);
  const loose = before && isUnchanged(before.folder, stamp)
    ? before.loose
    : readLoose(repo, folder);
  const packed = stampOf(`${repo.commonDir}/packed-refs`);
  const snapshot = { packed, folder: stamp, loose };
  if (!before || !isUnchanged(before.packed, packed)) return { snapshot, moved: null };
  if (loose === before.loose) return { snapshot, moved: [] };

  const names = Object.keys({ ...before.loose, ...loose });
  return {
    snapshot,
    moved: names.filter((name) => !loose[name] || loose[name] !== before.loose[name]),
  };
}

/** The value is null for a ref that is symbolic or unreadable, which always counts as moved. */
function readLoose(repo: Repository, folder: string): Record<string, Oid | null> {
  const files = new LooseRefs(repo.gitDir, repo.commonDir, repo.hash);
  return Object.fromEntries(
    files.names(folder).map((name) => {
      try {
        const ref = files.readListed(name);
        return [name, ref && "id" in ref ? ref.id : null];
      } catch {
        return [name, null];
      }
    }),
  );
}
