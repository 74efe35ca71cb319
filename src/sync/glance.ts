/** Most syncs find nothing new. This tells so without loading the hub, or reading a single ref. */
import { readSnapshot, snapshotAt, writeSnapshot } from "../cache/snapshot.ts";
import { isUnchanged, stampOfRefs } from "../git/refs/stamp.ts";
import type { Survey } from "../transport/transport.ts";
import type { Client } from "./connect.ts";
import { pinnedIdentity } from "./known_repos.ts";
import type { Link } from "./link.ts";

/** How both sides look. */
export interface Glance {
  /** They looked just so when an exchange last found nothing to do. */
  readonly isAtRest: boolean;
  /** The look at the remote, if an exchange may start from it. */
  survey(): Survey | undefined;
  /** Notes that an exchange from here found nothing to do. */
  rest(): void;
}

/** `terms` must differ whenever an exchange would choose otherwise among the same refs. */
export async function glanceAt(
  { replica: { repo, context }, ledger, transport, url }: Link<Client>,
  prefixes: readonly string[],
  terms: string,
): Promise<Glance> {
  const ledgerWas = ledger.stamp();
  const ours = [
    stampOfRefs(repo.commonDir, prefixes),
    ledgerWas,
    pinnedIdentity(context, url) ?? null,
  ];
  const rest = snapshotAt(repo, `rest-${ledger.id}`, [JSON.stringify([prefixes, terms, ours])]);
  const known = readSnapshot<string>(rest);
  const survey = await transport.survey(prefixes, known);
  return {
    isAtRest: survey.mark === known,
    survey() {
      // What another process has noted since that look would make the remote seem rewound.
      ledger.load();
      return isUnchanged(ledgerWas, ledger.stamp()) ? survey : undefined;
    },
    rest() {
      if (![...ours, survey.mark].includes(null)) writeSnapshot(rest, survey.mark);
    },
  };
}
