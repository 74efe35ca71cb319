import { misuse, notFound } from "../errors.ts";
import type { RefStore } from "../git/refs/store.ts";
import { LOG_NOUNS, type LogKind, logRef, parseLogRef } from "./names.ts";

/** The id of the one log of this kind that starts with `prefix`, in any letter case; else null. */
export function findId(refs: RefStore, kind: LogKind, prefix: string): string | null {
  if (parseLogRef(logRef(kind, prefix)) === null) return null;
  const exact = [prefix, prefix.toLowerCase()].find((id) => refs.get(logRef(kind, id)));
  if (exact !== undefined) return exact;
  const ids = refs.list(logRef(kind, prefix.toLowerCase()))
    .flatMap(({ name }) => parseLogRef(name)?.id ?? []);
  return ids.length === 0 ? null : pickId(ids, prefix, LOG_NOUNS[kind]);
}

/** As `findId`, but throws if there is none. */
export function resolveId(refs: RefStore, kind: LogKind, prefix: string): string {
  const id = findId(refs, kind, prefix);
  if (id !== null) return id;
  throw notFound(
    `there is no ${LOG_NOUNS[kind]} ${JSON.stringify(prefix)}`,
    `\`waymark ${kind} list${kind === "session" ? "" : " --all"}\` shows those that are here`,
  );
}

/** The one of `ids` that is `prefix` or starts with it, in any letter case. */
export function pickId(ids: Iterable<string>, prefix: string, noun: string, hint?: string): string {
  const all = new Set(ids);
  if (all.has(prefix)) return prefix;
  const found = [...all].filter((id) => prefix !== "" && id.startsWith(prefix.toLowerCase()));
  if (found.length === 1) return found[0];
  if (found.length === 0) throw notFound(`there is no ${noun} ${JSON.stringify(prefix)}`, hint);
  throw misuse(
    `${prefix} is the start of ${found.length} ${noun} ids`,
    `give more of it, as in ${found[0]} or ${found[1]}`,
  );
}
