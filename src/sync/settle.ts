import { failure, refusal } from "../errors.ts";
import type { Oid } from "../git/hash.ts";
import type { RefUpdate } from "../git/refs/store.ts";
import { contains } from "./ancestry.ts";
import { backOff } from "./backoff.ts";
import { push } from "./give.ts";
import { MAX_ROUNDS } from "./limits.ts";
import type { Link } from "./link.ts";
import { META_REFS } from "./settings.ts";
import { strandingOf } from "./stranded.ts";
import { exchangeAndWarn, type Proposal } from "./upstream.ts";

/** Builds on the remote's tips until the remote takes the result. See `settle`. */
export async function settleOn<P extends Proposal>(
  link: Link,
  refs: readonly string[],
  propose: () => Promise<P>,
): Promise<P> {
  const scope = {
    prefixes: refs,
    takes: (ref: string) => refs.includes(ref),
    gives: (ref: string) => META_REFS.includes(ref),
  };
  for (let round = 1; round <= MAX_ROUNDS; round++) {
    const { theirs } = await exchangeAndWarn(link, scope, refs);
    const proposal = await propose();
    const others = proposal.updates.map(({ name }) => name).filter((name) => !refs.includes(name));
    const tips = new Map([
      ...theirs,
      ...others.length ? await link.transport.listRefs(others) : [],
    ]);
    // Git pushes from the repository's files. If the race is lost, no ref ever names these.
    await proposal.quarantine.settle();
    proposal.quarantine.admit();
    const updates = proposal.updates.map((update) => onTheirTip(link, update, tips));
    for (const update of updates) {
      const stranding = strandingOf(link, update);
      if (stranding) throw stranding;
    }
    const results = await push(link, updates, true);
    if (results.every(({ status }) => status === "ok")) return proposal;

    proposal.quarantine[Symbol.dispose]();
    const refused = results.find(({ status }) => status === "refused");
    if (refused) throw refusal(`${link.name} refused ${refused.update.name}: ${refused.reason}`);
    await backOff(round);
  }
  throw failure(`${refs.join(", ")} on ${link.name} keeps moving`, "try again");
}

function onTheirTip(link: Link, { name, to }: RefUpdate, tips: Map<string, Oid>): RefUpdate {
  const from = tips.get(name) ?? null;
  if (from === null || (to !== null && contains(link.replica.repo, to, from))) {
    return { name, from, to };
  }
  throw refusal(`${name} on ${link.name} has commits that it lacks here`, "pull, then try again");
}
