/** Which refs a listing shows, and what they reach. What a caller may read at all is the door's to say. */
import { MAX_SEPARATE_PREFIXES } from "../../git/protocol/limits.ts";
import { type Closure, closureOf } from "../../git/reach/closure.ts";
import type { Ref } from "../../git/refs/store.ts";
import { Unauthenticated } from "../../hub/auth/proof.ts";
import { GENESIS_REF, HUB_PREFIX, logRef, MEMORY_REF, TRUST_PREFIX } from "../../hub/names.ts";
import type { Visit } from "../visit.ts";

const SESSIONS = logRef("session", "");

/** Whether a ref is a log of signed records, which may lack a redacted payload. */
export function isLog(name: string): boolean {
  return name.startsWith(HUB_PREFIX) || (name.startsWith(TRUST_PREFIX) && name !== GENESIS_REF);
}

/** Protocol v0 cannot ask by prefix, so it shows no log: a push or a clone never pays for them. */
export function withoutLogs({ repo }: Pick<Visit, "repo">): Ref[] {
  return repo.refs.list("refs/", HUB_PREFIX).filter(({ name }) =>
    !isLog(name) && name !== MEMORY_REF
  );
}

/** What a v0 fetch is shown. */
export function refsForV0(visit: Visit): Ref[] {
  return [...headOf(visit), ...withoutLogs(visit).filter((ref) => mayRead(visit, ref))];
}

/**
 * What a v2 listing shows. Sessions and the memory made from them must be asked for by name, so that
 * a mirror leaks no prompt. Stock git cannot fetch a log with a payload gone, and is not offered one.
 */
export async function refsForV2(
  visit: Visit,
  prefixes: readonly string[],
  { takesRedacted }: { takesRedacted: boolean },
): Promise<Ref[]> {
  // Git shows a credential only once it is challenged, and a public repository has not yet done so.
  if (visit.caller.kind === "anonymous" && !prefixes.every(visit.access.ref)) {
    throw new Unauthenticated(
      "sessions and Points need a member's credential, even in a public repository",
      "mint one with `waymark credential`, and give it as the password",
    );
  }
  const asked = prefixes.length > 0 ? prefixes : [""];
  const matchesAny = prefixMatcher(asked);
  const isNamed = prefixMatcher(asked.filter((prefix) => /^refs\/(hub|notes\/hub)/.test(prefix)));
  const isDiscreet = (name: string): boolean => name.startsWith(SESSIONS) || name === MEMORY_REF;
  const shown = listed(visit, asked).filter((ref) =>
    matchesAny(ref.name) && mayRead(visit, ref) && (!isDiscreet(ref.name) || isNamed(ref.name))
  );
  const hasLogs = !takesRedacted && shown.some(({ name }) => name.startsWith(HUB_PREFIX));
  const redacted = new Set(hasLogs ? (await visit.hub.redactions()).map(({ ref }) => ref) : []);
  return [
    ...matchesAny("HEAD") ? headOf(visit) : [],
    ...shown.filter(({ name }) => !redacted.has(name)),
  ];
}

/** Whether the caller may read a ref, and the one that it stands for if it is symbolic. */
export function mayRead({ access }: Visit, { name, target }: Ref): boolean {
  return access.ref(name) && (target === undefined || access.ref(target));
}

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

function headOf({ repo, access }: Visit): Ref[] {
  const id = repo.refs.get("HEAD");
  const target = repo.refs.target("HEAD") ?? undefined;
  return id && access.ref(target ?? "HEAD") ? [{ name: "HEAD", id, target }] : [];
}

/** At least the refs that start with one of the prefixes, each once and in order. */
function listed({ repo }: Visit, prefixes: readonly string[]): Ref[] {
  const isAll = prefixes.some((prefix) => "refs/".startsWith(prefix));
  if (isAll || prefixes.length > MAX_SEPARATE_PREFIXES) return repo.refs.list();
  return [...new Set(prefixes)].sort()
    .filter((prefix) => prefix.startsWith("refs/"))
    .filter((prefix, index, sorted) =>
      !sorted.slice(0, index).some((wider) => prefix.startsWith(wider))
    )
    .flatMap((prefix) => repo.refs.list(prefix));
}

/** Tests a name against many prefixes, at the cost of a lookup for each length that they have. */
function prefixMatcher(prefixes: readonly string[]): (name: string) => boolean {
  const all = new Set(prefixes);
  const lengths = [...new Set(prefixes.map(({ length }) => length))];
  return (name) =>
    lengths.some((length) => length <= name.length && all.has(name.slice(0, length)));
}
