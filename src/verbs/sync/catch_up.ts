/** The part of a sync that needs the hub, which is loaded only when there may be work to do. */
import { openHub } from "../../hub/hub.ts";
import { parseLogRef } from "../../hub/names.ts";
import { finishPurges } from "../../policy/purges.ts";
import type { Client } from "../../sync/connect.ts";
import { exchange } from "../../sync/exchange.ts";
import type { Glance } from "../../sync/glance.ts";
import type { Link, Replica } from "../../sync/link.ts";
import type { Report } from "../../sync/report.ts";
import { wholeScope } from "../../sync/scope.ts";
import { exchangeTranscripts } from "../../sync/transcripts.ts";

interface Errand {
  readonly remote: string;
  readonly glance: Glance;
  readonly sessions: boolean;
  readonly transcripts?: boolean;
}

/** Exchanges the logs, and then the transcripts if they are asked for. */
export async function exchangeAll(
  bare: Link<Client>,
  { remote, glance, sessions, transcripts }: Errand,
): Promise<{ report: Report; copied: string[] }> {
  const { repo, context } = bare.replica;
  using hub = openHub(repo, context);
  const link = { ...bare, replica: { ...bare.replica, hub } };
  const { report } = await exchange(link, wholeScope(repo, remote, sessions), glance.survey());
  if (report.isEmpty) glance.rest();
  await redactPointsToo(link.replica, remote, report);
  return { report, copied: transcripts ? await exchangeTranscripts(link) : [] };
}

/** Does the purges that killed processes left undone. */
export async function settleDebts({ repo, context }: Client): Promise<void> {
  using hub = openHub(repo, context);
  await finishPurges(hub);
}

/** A redacted prompt is usually in a Point as well, and fetching Points applies their redactions. */
async function redactPointsToo(replica: Replica, remote: string, report: Report): Promise<void> {
  for (const log of [...report.fetched, ...report.joined].map(parseLogRef)) {
    const session = log?.kind === "session" ? await replica.hub.session(log.id) : null;
    if (!session?.redacted.length) continue;
    if (!session.points.some((id) => replica.repo.objects.has(id))) continue;
    await (await import("../point/exchange.ts")).fetch(replica, remote);
    return;
  }
}
