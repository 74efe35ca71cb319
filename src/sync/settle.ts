import { failure, refusal } from "../errors.ts";
import type { Oid } from "../git/hash.ts";
import { Quarantine } from "../git/objects/quarantine.ts";
import type { RefUpdate } from "../git/refs/store.ts";
import type { Caller } from "../policy/caller.ts";
import { judge, pass } from "../policy/door.ts";
import { causeOf, demandAccepted } from "../policy/verdict.ts";
import { contains } from "./ancestry.ts";
import { backOff } from "./backoff.ts";
import { push } from "./give.ts";
import { MAX_ROUNDS } from "./limits.ts";
import type { Link } from "./link.ts";
import { META_REFS } from "./settings.ts";
import { strandingOf } from "./stranded.ts";
import { exchangeAndWarn, refresh } from "./upstream.ts";

/**
 * Lets the remote's compare-and-swap decide a write that only one may make. `build` is called with
 * `refs` up to date, and again after each lost race. They move here once the remote has moved them.
 */
export async function settle<W extends { readonly updates: readonly RefUpdate[] }>(
  link: Link,
  caller: Caller,
  refs: readonly string[],
  build: (objects: Quarantine) => Promise<W>,
): Promise<W> {
  const { repo, hub } = link.replica;
  const scope = {
    prefixes: refs,
    takes: (ref: string) => refs.includes(ref),
    gives: (ref: string) => META_REFS.includes(ref),
  };
  for (let round = 1; round <= MAX_ROUNDS; round++) {
    const { theirs } = await exchangeAndWarn(link, scope, refs);
    using quarantine = new Quarantine(repo);
    const written = await build(quarantine);
    const { updates } = written;
    demandAccepted(await judge(hub, { caller, updates, quarantine, atomic: true, isNew: true }));
    // Git pushes from the repository's files. If the race is lost, no ref ever names these.
    await quarantine.settle();
    quarantine.admit();

    // A branch is listed apart, and left to the user's git here, as it may be checked out.
    const { own = [], branches = [] } = Object.groupBy(
      updates,
      ({ name }) => refs.includes(name) ? "own" : "branches",
    );
    const names = branches.map(({ name }) => name);
    const tips = new Map([...theirs, ...names.length ? await link.transport.listRefs(names) : []]);
    const results = await push(link, updates.map((one) => onTheirTip(link, one, tips)), true);
    if (results.every(({ status }) => status === "ok")) {
      const history = { caller: { kind: "replica", vouched: true }, updates: own } as const;
      if (causeOf(await pass(hub, history))) await refresh(link.replica, refs);
      return written;
    }
    const refused = results.find(({ status }) => status === "refused");
    if (refused) throw refusal(`${link.name} refused ${refused.update.name}: ${refused.reason}`);
    await backOff(round);
  }
  throw failure(`${refs.join(", ")} on ${link.name} keeps moving`, "try again");
}

function onTheirTip(link: Link, { name, to }: RefUpdate, tips: Map<string, Oid>): RefUpdate {
  const from = tips.get(name) ?? null;
  if (from !== null && (to === null || !contains(link.replica.repo, to, from))) {
    throw refusal(`${name} on ${link.name} has commits that it lacks here`, "pull, then try again");
  }
  const stranding = strandingOf(link, { name, from, to });
  if (stranding) throw stranding;
  return { name, from, to };
}
