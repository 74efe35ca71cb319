/** Most syncs find nothing new. This tells so without loading the hub, or reading a single ref. */
import { stampOfRefs } from "../git/refs/stamp.ts";
import type { Survey } from "../transport/transport.ts";
import type { Client } from "./connect.ts";
import { pinnedIdentity } from "./known_repos.ts";
import type { Link } from "./link.ts";

/** How both sides look. */
export interface Glance {
  readonly survey: Survey;
  /** They looked just so when an exchange last found nothing to do. */
  readonly isAtRest: boolean;
  /** Notes that an exchange from here found nothing to do. */
  rest(): void;
}

/** `terms` must differ whenever an exchange would choose otherwise among the same refs. */
export async function glanceAt(
  link: Link<Client>,
  prefixes: readonly string[],
  terms: string,
): Promise<Glance> {
  const { replica: { repo, context }, ledger, url } = link;
  const ownMark = stampOfRefs(repo.commonDir, prefixes);
  const survey = await look(link, prefixes);
  const marks = [ownMark, survey.mark, terms, pinnedIdentity(context, url) ?? null];
  const mark = marks.includes(null) ? null : JSON.stringify([prefixes, ...marks]);
  return {
    survey,
    isAtRest: mark !== null && ledger.restedAt(mark),
    rest() {
      if (mark !== null) ledger.restAt(mark);
    },
  };
}

/** The ledger is read first. Else what another process noted meanwhile would look like a rewind. */
export function look(
  { ledger, transport }: Link<Client>,
  prefixes: readonly string[],
): Promise<Survey> {
  ledger.load();
  return transport.survey(prefixes);
}
