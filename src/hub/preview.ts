import { failure } from "../errors.ts";
import type { Oid } from "../git/hash.ts";
import { compareNames } from "../git/order.ts";
import type { RefStore } from "../git/refs/store.ts";
import { entryOf } from "./index/entries.ts";
import { type Found, meets, type PageRequest, type Search } from "./index/search.ts";
import { type LogKind, parseLogRef } from "./names.ts";
import type { LogReader } from "./reader.ts";

/** A read-only view of the refs in which some have other values; null is "deleted". */
export function withRefs(refs: RefStore, tips: ReadonlyMap<string, Oid | null>): RefStore {
  function refuse(): never {
    throw failure("a preview of the refs cannot be written to");
  }
  return {
    get: (name) => tips.has(name) ? tips.get(name)! : refs.get(name),
    target: (name) => refs.target(name),
    list(prefix = "refs/", except) {
      const listed = refs.list(prefix, except).filter(({ name }) => !tips.has(name));
      for (const [name, id] of tips) {
        const isWanted = name.startsWith(prefix) && !(except && name.startsWith(except));
        if (id && isWanted) listed.push({ name, id });
      }
      return listed.sort((a, b) => compareNames(a.name, b.name));
    },
    update: refuse,
    pack: refuse,
  };
}

/** What the index found, and the logs whose refs a preview moves, folded again as they are in it. */
export async function refound<K extends LogKind>(
  reader: LogReader,
  moved: readonly string[],
  indexed: readonly Found<K>[],
  { kind, terms }: Search<K>,
  { cursor, order = "oldest" }: PageRequest,
): Promise<Found<K>[]> {
  const movedIds = moved.map(parseLogRef).flatMap((name) =>
    name && name.kind === kind ? name.id : []
  );
  const ids = [...new Set([...indexed.map(({ id }) => id), ...movedIds])]
    .filter((id) => !cursor || (order === "oldest" ? id > cursor : id < cursor)).sort();
  const found: Found<K>[] = [];
  for (const id of order === "oldest" ? ids : ids.reverse()) {
    const log = await reader.logUnlessBroken(kind, id);
    const entry = log && entryOf(kind, log);
    if (entry && meets(entry, terms)) found.push({ id, summary: entry.summary });
  }
  return found;
}
