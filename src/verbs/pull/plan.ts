import { readCommit } from "../../git/commit.ts";
import { type Oid, short } from "../../git/hash.ts";
import { branchName } from "../../git/refs/name.ts";
import type { Repository } from "../../git/repository.ts";
import { isAncestor, mergeBases } from "../../git/walk.ts";
import type { Pull } from "../../hub/kinds/pull.ts";
import { bothChanged, type Merge, mergeCommits } from "../../policy/merge/trees.ts";
import { type Objection, refuse } from "../../policy/verdict.ts";

/** What a merge commit holds: both sides' changes, or else the base's files or the head's, whole. */
export const STRATEGIES = ["recursive", "ours", "theirs"] as const;
export type Strategy = typeof STRATEGIES[number];

/** How a pull request's head would get into its base. */
export type MergePlan =
  | { readonly kind: "contained" | "fast-forward" }
  | { readonly kind: "merge"; readonly tree: Oid }
  | { readonly kind: "blocked"; readonly objection: Objection };

/** Plans the merge into a base that is at `tip`. A merged tree is written to `repo.objects`. */
export async function planMerge(
  repo: Repository,
  { id, base, head }: Pick<Pull, "id" | "base"> & { readonly head: Oid },
  tip: Oid | null,
  strategy: Strategy = "recursive",
): Promise<MergePlan> {
  if (repo.objects.header(head)?.type !== "commit") {
    return blocked(
      `its head ${short(head)} is not in this repository`,
      "push or fetch the branch that holds it",
    );
  }
  if (tip === null || (tip !== head && isAncestor(repo, tip, head))) {
    return { kind: "fast-forward" };
  }
  if (isAncestor(repo, head, tip)) return { kind: "contained" };

  if (strategy !== "recursive" && mergeBases(repo, tip, head).length > 0) {
    return { kind: "merge", tree: readCommit(repo.objects, strategy === "ours" ? tip : head).tree };
  }
  const merge = await mergeAsMarked(repo, tip, head);
  if ("tree" in merge) return { kind: "merge", tree: merge.tree };
  const update = `waymark pr update ${id} --head BRANCH`;
  return blocked(
    `it conflicts with ${base}: ${merge.conflict}`,
    `merge ${branchName(base)} into its branch with git, push, and run \`${update}\``,
  );
}

/** Git heeds the `.gitattributes` of the side that is checked out, and that could be either. */
async function mergeAsMarked(repo: Repository, tip: Oid, head: Oid): Promise<Merge> {
  const merge = mergeCommits(repo, tip, head);
  if ("conflict" in merge || merge.byLines.length === 0) return merge;
  const { unmergeable } = await import("../../policy/merge/attributes.ts");
  for (const side of [tip, head]) {
    const marked = unmergeable(repo.objects, readCommit(repo.objects, side).tree, merge.byLines);
    if (marked.length === 0) continue;
    return { conflict: `${bothChanged(marked)}, which .gitattributes keeps from merging by lines` };
  }
  return merge;
}

function blocked(reason: string, hint: string): MergePlan {
  return { kind: "blocked", objection: refuse(reason, hint) };
}
