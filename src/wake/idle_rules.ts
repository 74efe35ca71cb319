import type { Hub } from "../hub/hub.ts";
import { KINDS } from "../hub/kinds/kinds.ts";
import { tombstoneEvents } from "../hub/log/events.ts";
import { HUB_PREFIX, LOG_KINDS, logRef } from "../hub/names.ts";
import { LEASE_EXPIRED, type Trigger, watches } from "./rule.ts";

/** A sentence for each rule that cannot fire, which would otherwise look like one at rest. */
export function idleRules(hub: Hub, triggers: readonly Trigger[]): string[] {
  const refs = hub.repo.refs.list(HUB_PREFIX);
  return triggers.flatMap((trigger) => {
    const { name, ref, on } = trigger;
    const possible = typesUnder(ref.split("*")[0]);
    const sentences = on.filter((type) => !possible.includes(type))
      .map((type) => `rule ${name} waits for ${type}, which never happens on ${ref}`);
    if (refs.some((log) => watches(trigger, log.name))) return sentences;
    return [...sentences, `rule ${name} watches ${ref}, which matches no ref yet`];
  });
}

function typesUnder(prefix: string): string[] {
  return LOG_KINDS
    .filter((kind) => prefix.startsWith(logRef(kind, "")) || logRef(kind, "").startsWith(prefix))
    .flatMap((kind) => [
      ...Object.keys({ ...KINDS[kind].events, ...tombstoneEvents }),
      ...kind === "task" ? [LEASE_EXPIRED] : [],
    ]);
}
