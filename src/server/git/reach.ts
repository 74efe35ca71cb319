import type { Oid } from "../../git/hash.ts";
import { Pace } from "../../git/pack/pace.ts";
import { selectObjects } from "../../git/pack/select.ts";
import type { Selection } from "../../git/pack/selection.ts";
import type { Ref } from "../../git/refs/store.ts";
import type { Repository } from "../../git/repository.ts";
import { stepsBetween } from "../../git/walk.ts";
import type { Visit } from "../visit.ts";
import { isLog } from "./visible_refs.ts";

interface Reach {
  readonly tips: ReadonlyMap<string, Oid>;
  readonly selection: Selection;
}

/** For each open repository, what each audience's refs reached when last asked. */
const reaches = new WeakMap<Repository["database"], Map<string, Promise<Reach | undefined>>>();

/**
 * Tells whether an object is in the history of a ref that the caller may read, which is the only way
 * that one is ever served. With `sourceOnly`, logs do not count.
 */
export async function reachOf(
  { repo, access }: Visit,
  { sourceOnly = false } = {},
): Promise<(id: Oid) => boolean> {
  const known = reaches.get(repo.database) ?? new Map<string, Promise<Reach | undefined>>();
  reaches.set(repo.database, known);
  const audience = `${access.sessions} ${sourceOnly}`;
  const refs = (): Ref[] =>
    repo.refs.list().filter(({ name }) => access.ref(name) && !(sourceOnly && isLog(name)));

  const reach = Promise.resolve(known.get(audience)).then((last) => update(repo, refs(), last));
  known.set(audience, reach.catch(() => undefined));
  const { selection } = await reach;
  return (id) => selection.standingOf(id) === "chosen";
}

/** While refs only move forward, what they reach only grows, and the walk covers just what is new. */
async function update(repo: Repository, refs: readonly Ref[], last?: Reach): Promise<Reach> {
  const tips = new Map(refs.map(({ name, id }) => [name, id]));
  const grows = last && await new Pace().run(onlyAdvanced(repo, last.tips, tips));
  const wants = refs.filter(({ name, id }) => !grows || last.tips.get(name) !== id);
  const into = grows ? last.selection : undefined;
  return { tips, selection: await selectObjects(repo, { wants: wants.map(({ id }) => id), into }) };
}

function* onlyAdvanced(
  repo: Repository,
  before: ReadonlyMap<string, Oid>,
  after: ReadonlyMap<string, Oid>,
): Generator<void, boolean> {
  const isCommit = (id: Oid): boolean => repo.objects.header(id)?.type === "commit";
  for (const [name, old] of before) {
    const now = after.get(name);
    if (now === old) continue;
    if (!now || !isCommit(old) || !isCommit(now)) return false;
    if ((yield* stepsBetween(repo, [old], [now])).length > 0) return false;
  }
  return true;
}
