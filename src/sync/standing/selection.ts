/** Which refs a standing remote is sent. */
import type { Oid } from "../../git/hash.ts";
import type { Repository } from "../../git/repository.ts";
import { parseLogRef } from "../../hub/names.ts";
import { META_REFS, SESSION_PREFIX } from "../settings.ts";
import type { StandingRemote } from "./store.ts";

const POINT_PREFIX = "refs/heads/point-context/";

/** What a remote is sent unless it names other refs. Identity, trust and rules always go. */
export const DEFAULT_PATTERNS: readonly string[] = [
  "refs/hub/pr/*",
  "refs/hub/task/*",
  "refs/heads/*",
  "refs/tags/*",
];
export const SESSIONS_PATTERN = `${SESSION_PREFIX}*`;
export const POINTS_PATTERN = `${POINT_PREFIX}*`;

/** The prefixes under which a remote's refs lie. */
export function prefixesOf({ refs }: StandingRemote): string[] {
  return refs.map((pattern) => pattern.replace(/\*$/, ""));
}

/** Sessions and Points hold prompts, so a wider pattern such as `refs/*` does not take them in. */
export function selects({ refs }: StandingRemote, ref: string): boolean {
  if (META_REFS.includes(ref)) return true;
  if (!/^refs\/(heads|tags)\//.test(ref) && parseLogRef(ref) === null) return false;
  const namespace = [SESSION_PREFIX, POINT_PREFIX].find((prefix) => ref.startsWith(prefix)) ?? "";
  return refs.some((pattern) =>
    pattern.startsWith(namespace) &&
    (pattern.endsWith("*") ? ref.startsWith(pattern.slice(0, -1)) : ref === pattern)
  );
}

/** The selected refs that are not where the remote was last seen to have them. */
export function pendingRefs(
  repo: Repository,
  remote: StandingRemote,
  seen: ReadonlyMap<string, Oid>,
): string[] {
  const pending = [...META_REFS, ...prefixesOf(remote)]
    .flatMap((prefix) => repo.refs.list(prefix))
    .filter(({ name, id }) => seen.get(name) !== id && selects(remote, name));
  return [...new Set(pending.map(({ name }) => name))];
}
