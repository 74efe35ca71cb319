import { notFound, type WaymarkError } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import type { Visit } from "../visit.ts";
import { reachOf } from "./reach.ts";
import { isLog } from "./visible_refs.ts";

/** Where wanted tips are looked for, the likeliest and cheapest first. */
const PLACES = ["refs/heads/", "refs/tags/", "refs/meta/", "refs/"];

/**
 * Throws unless the caller may have every object that they ask for. Says whether all of them are
 * known to be source, which no redaction has holed.
 */
export async function checkWants(
  visit: Visit,
  wants: readonly Oid[],
): Promise<{ isSource: boolean }> {
  const { repo, access } = visit;
  const unexplained = new Set(wants);
  let isSource = true;
  for (const place of PLACES) {
    if (unexplained.size === 0) break;
    for (const { name, id } of repo.refs.list(place)) {
      if (access.ref(name) && unexplained.delete(id) && isLog(name)) isSource = false;
    }
  }
  if (unexplained.size === 0) return { isSource };

  const isReached = await reachOf(visit);
  const refused = unexplained.values().find((id) => !isReached(id) || !repo.objects.has(id));
  if (refused) throw notOurs(refused);
  return { isSource: false };
}

/** The same words whether the object is absent, hidden or redacted. */
export function notOurs(id: Oid): WaymarkError {
  return notFound(`not our ref ${id}`, "no ref that you may read leads to it");
}
