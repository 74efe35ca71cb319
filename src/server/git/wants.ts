import { LRUCache } from "lru-cache";
import { notFound } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import { isCommit } from "../../git/objects/store.ts";
import { Pace } from "../../git/pace.ts";
import { areBehind } from "../../git/reach/closure.ts";
import type { Ref } from "../../git/refs/store.ts";
import type { Redaction } from "../../hub/redactions.ts";
import type { Visit } from "../visit.ts";
import { isLog, mayRead, reachOf } from "./visible_refs.ts";

/** Where wanted tips are looked for, the likeliest and cheapest first. */
const PLACES = ["refs/heads/", "refs/tags/", "refs/meta/", "refs/"];

/** A client that lists more refs than this at once has already paid for a look at them all. */
const FEW = 16;

/**
 * The ref that each id was lately listed as, so that the fetch which follows need look at no other,
 * even if the ref has moved on. It is only a hint: the ref is read again, and so are the rights.
 */
const listedAs = new LRUCache<Oid, string>({ max: 1024 });

/** Notes the refs that a client has been shown, and may be about to ask for. */
export function expectWants(listed: readonly Ref[]): void {
  if (listed.length > FEW) return;
  // A copy, as a name that was cut from the text of all refs would keep all of that in memory.
  for (const { name, id } of structuredClone(listed)) listedAs.set(id, name);
}

/**
 * Throws unless the caller may have every object that they ask for. Says whether all of them are
 * known to be source, which no redaction has holed.
 */
export async function checkWants(
  visit: Visit,
  wants: readonly Oid[],
): Promise<{ isSource: boolean }> {
  const { repo } = visit;
  const unexplained = new Set(wants);
  let isSource = true;
  for (const id of wants.length > FEW ? [] : wants) {
    const name = listedAs.get(id);
    if (name === undefined || !await leadsTo(visit, name, id)) continue;
    unexplained.delete(id);
    if (isLog(name)) isSource = false;
  }
  for (const place of PLACES) {
    if (unexplained.size === 0) break;
    for (const ref of repo.refs.list(place)) {
      if (mayRead(visit, ref) && unexplained.delete(ref.id) && isLog(ref.name)) isSource = false;
    }
  }
  if (unexplained.size === 0) return { isSource };

  const reached = await reachOf(visit);
  const refused = unexplained.values().find((id) => !reached.has(id) || !repo.objects.has(id)) ??
    (await redactedAmong(visit, (blob) => unexplained.has(blob))).at(0)?.blob;
  // The same words, whether the object is absent, hidden or redacted.
  if (refused) throw notFound(`not our ref ${refused}`, "no ref that you may read leads to it");
  return { isSource: false };
}

/** Whether this is a plain ref that the caller may read, and is at this object or has passed it. */
async function leadsTo({ repo, access }: Visit, name: string, wanted: Oid): Promise<boolean> {
  const id = access.ref(name) && repo.refs.target(name) === null ? repo.refs.get(name) : null;
  if (id === null) return false;
  if (id === wanted) return true;
  return [id, wanted].every((each) => isCommit(repo.objects, each)) &&
    await new Pace().run(areBehind(repo, [wanted], [id]));
}

/** The redactions of these blobs. None is sent, erased yet or not, unless source has it too. */
export async function redactedAmong(
  visit: Visit,
  isAmong: (blob: Oid) => boolean,
): Promise<Redaction[]> {
  const redactions = (await visit.hub.redactions()).filter(({ blob }) => isAmong(blob));
  if (!redactions.some(({ blob }) => visit.repo.objects.has(blob))) return redactions;
  const source = await reachOf(visit, { sourceOnly: true });
  return redactions.filter(({ blob }) => !source.has(blob));
}
