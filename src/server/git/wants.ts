import { notFound } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import type { Redaction } from "../../hub/redactions.ts";
import type { Visit } from "../visit.ts";
import { reachOf } from "./reach.ts";
import { isLog, mayRead } from "./visible_refs.ts";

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
  const { repo } = visit;
  const unexplained = new Set(wants);
  let isSource = true;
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
