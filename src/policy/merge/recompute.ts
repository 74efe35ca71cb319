import type { Commit } from "../../git/commit.ts";
import { Quarantine } from "../../git/objects/quarantine.ts";
import type { Repository } from "../../git/repository.ts";
import { mergeCommits } from "./trees.ts";

/** Whether a commit merges two parents and adds nothing: the door's own merge gives its tree. */
export function isPlainMerge(repo: Repository, { parents, tree }: Commit): boolean {
  if (parents.length !== 2) return false;
  using scratch = new Quarantine(repo);
  const merge = mergeCommits({ ...repo, objects: scratch }, parents[0], parents[1]);
  return "tree" in merge && merge.tree === tree;
}
