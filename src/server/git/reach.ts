import { type Closure, closureOf } from "../../git/reach/closure.ts";
import type { Visit } from "../visit.ts";
import { isLog, mayRead } from "./visible_refs.ts";

/**
 * What the refs that the caller may read lead to, which is all that is ever served to them.
 * With `sourceOnly`, logs do not count.
 */
export function reachOf(visit: Visit, { sourceOnly = false } = {}): Promise<Closure> {
  const refs = visit.repo.refs.list().filter((ref) =>
    mayRead(visit, ref) && !(sourceOnly && isLog(ref.name))
  );
  return closureOf(visit.repo, refs.map(({ id }) => id));
}
