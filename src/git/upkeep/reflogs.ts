import { decodeExactly, encodeExactly } from "../../exact_text.ts";
import { filesBelow, readBytes } from "../../files.ts";
import type { Oid } from "../hash.ts";
import { rewriteLocked } from "../lock.ts";
import { gitDirsOf } from "../reach/worktrees.ts";
import type { Repository } from "../repository.ts";
import { git } from "../stock.ts";

/** Removes the reflog lines that name these commits, which `git fsck` would report once they go. */
export function dropFromReflogs(repo: Repository, commits: ReadonlySet<Oid>): void {
  if (repo.config.get("extensions.refStorage") === "reftable") return dropThroughGit(repo, commits);
  const logs = gitDirsOf(repo).map((gitDir) => `${gitDir}/logs`);
  for (const path of logs.flatMap((top) => filesBelow(top).map((name) => `${top}/${name}`))) {
    if (!without(readBytes(path) ?? new Uint8Array(), commits)) continue;
    rewriteLocked(repo.commonDir, path, (log) => without(log, commits));
  }
}

/** Only git can edit a reftable. It shows each entry's new id, which is the next entry's old one. */
function dropThroughGit(repo: Repository, commits: ReadonlySet<Oid>): void {
  const doomed = new Map<string, number>();
  for (const line of git(repo, ["log", "--walk-reflogs", "--all", "--format=%H %gD"]).split("\n")) {
    const [, id, ref, age] = /^(\w+) (.+)@\{(\d+)\}$/.exec(line) ?? [];
    if (!commits.has(id)) continue;
    for (const steps of [Number(age), Number(age) - 1]) {
      if (steps >= 0) doomed.set(`${ref}@{${steps}}`, steps);
    }
  }
  // Oldest first, as removing an entry renumbers the older ones.
  for (const [entry] of [...doomed].sort(([, a], [, b]) => b - a)) {
    git(repo, ["reflog", "delete", entry]);
  }
}

/** A reflog less those lines, if it has any. A line starts with the old id and the new. */
function without(log: Uint8Array, commits: ReadonlySet<Oid>): Uint8Array | undefined {
  const lines = decodeExactly(log).split(/(?<=\n)/);
  const kept = lines.filter((line) => !line.split(" ", 2).some((id) => commits.has(id)));
  return kept.length < lines.length ? encodeExactly(kept.join("")) : undefined;
}
