import { foreseen, WaymarkError } from "../../errors.ts";
import type { Ref } from "../refs/store.ts";
import type { Repository } from "../repository.ts";
import { selectObjects } from "./select.ts";
import { Selection } from "./selection.ts";
import { worktreeHeads } from "./worktrees.ts";

/** Everything that the refs and the work trees' heads reach. */
export interface Reachable {
  readonly selection: Selection;
  /** The refs whose history could not be walked to its end, and why. */
  readonly broken: readonly { readonly name: string; readonly why: string }[];
}

/** Walks from every root. One broken ref does not keep the others from being walked. */
export async function findReachable(repo: Repository): Promise<Reachable> {
  const roots = rootsOf(repo);
  const whole = await selectObjects(repo, { wants: roots.map(({ id }) => id) }).catch(foreseen);
  if (whole instanceof Selection) return { selection: whole, broken: [] };

  const selection = new Selection(repo.hash);
  const broken = [];
  for (const { name, id } of roots) {
    const walked = await selectObjects(repo, { wants: [id], into: selection }).catch(foreseen);
    if (walked instanceof WaymarkError) broken.push({ name, why: walked.message });
  }
  return { selection, broken: broken.length > 0 ? broken : [{ name: "refs", why: whole.message }] };
}

/** The refs, and the heads that are on no branch. */
export function rootsOf(repo: Repository): Ref[] {
  return [...repo.refs.list(), ...worktreeHeads(repo).map((id) => ({ name: "HEAD", id }))];
}
