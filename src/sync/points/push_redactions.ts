import type { RefUpdate } from "../../git/refs/store.ts";
import { openCatalog } from "../../point/catalog.ts";
import { lockPoints } from "../../point/local.ts";
import { NODE_REFS, nodeRef, parsePointRef } from "../../point/refs.ts";
import { type Fetched, fetchPoints, type Link, track } from "./fetch.ts";
import { pushUntilSettled } from "./retry.ts";

/**
 * The only forced push. Each of the remote's refs to a replaced Point goes to the Point that
 * replaced it, under a lease, and nothing else is published. `afterFetch` may redact what arrived.
 */
export async function pushRedactions(
  link: Link,
  afterFetch: () => Promise<void>,
): Promise<readonly RefUpdate[]> {
  const { updates, faults } = await pushUntilSettled(link.transport, async () => {
    const fetched = await fetchPoints(link);
    await afterFetch();
    return { updates: replacements(link, fetched), faults: fetched.faults };
  });
  for (const [name, { message }] of faults) link.context.warn(`left ${name} as it is: ${message}`);
  using _lock = lockPoints(link.repo);
  track(link, new Map(updates.map(({ name, to }) => [name, to])));
  using catalog = openCatalog(link.repo);
  for (const id of catalog.replacedIds().filter((id) => catalog.has(id))) {
    const reason = "what claims to redact it also changes it";
    link.context.warn(`left Point ${id} as it is: ${reason}; redact it again by that id`);
  }
  return updates;
}

function replacements({ repo }: Link, { listed, faults }: Fetched): RefUpdate[] {
  using catalog = openCatalog(repo);
  const updates = new Map<string, RefUpdate>();
  for (const [name, from] of listed) {
    const to = parsePointRef(name) && !faults.has(name) && catalog.find(from)?.id;
    if (!to || to === from) continue;
    const isNode = name.startsWith(NODE_REFS);
    updates.set(name, { name, from, to: isNode ? null : to });
    if (isNode && !listed.has(nodeRef(to))) {
      updates.set(nodeRef(to), { name: nodeRef(to), from: null, to });
    }
  }
  return [...updates.values()];
}
