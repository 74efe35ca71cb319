import { type Closure, closureOf } from "../../git/pack/closure.ts";
import type { Visit } from "../visit.ts";
import { isLog } from "./visible_refs.ts";

/**
 * What the refs that the caller may read lead to, which is all that is ever served to them.
 * With `sourceOnly`, logs do not count.
 */
export function reachOf({ repo, access }: Visit, { sourceOnly = false } = {}): Promise<Closure> {
  const refs = repo.refs.list().filter(({ name }) =>
    access.ref(name) && !(sourceOnly && isLog(name))
  );
  return closureOf(repo, refs.map(({ id }) => id));
}
