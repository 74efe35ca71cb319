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
  if (ids.length <= 1) return ids[0] ?? null;
  throw misuse(
    `${prefix} is the start of ${ids.length} ${LOG_NOUNS[kind]} ids`,
    `give more of it, as in ${ids[0]} or ${ids[1]}`,
  );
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
