import { parseLogRef } from "../../hub/names.ts";
import { finishPurges } from "../../policy/purges.ts";
import { exchangeIfMoved } from "../../sync/exchange.ts";
import { openLink, type Replica } from "../../sync/link.ts";
import type { Problem, Report } from "../../sync/report.ts";
import { wholeScope } from "../../sync/scope.ts";
import { enabledRemotes, enablementOf } from "../../sync/settings.ts";
import { chooseRemote } from "../../transport/remote.ts";

export interface SyncOptions {
  /** A name, URL or path. By default, every remote that is enabled, or else the branch's. */
  readonly remote?: string;
  /** Exchanges sessions too, this once. */
  readonly sessions?: boolean;
  /** Also exchanges the transcripts that the sessions here name. Only a hub keeps them. */
  readonly transcripts?: boolean;
  /** Where the rules have changed on both sides, takes the remote's in place of those here. */
  readonly takeRules?: boolean;
}

/** What moved between this repository and one remote, by ref. */
export interface Synced {
  readonly remote: string;
  readonly fetched: readonly string[];
  readonly joined: readonly string[];
  readonly pushed: readonly string[];
  /** The hashes of the transcripts that went either way. */
  readonly transcripts: readonly string[];
  readonly problems: readonly Problem[];
}

/** Fetches, joins and pushes logs. A ref that cannot move is among the problems, and stops none. */
export async function syncHub(replica: Replica, options: SyncOptions = {}): Promise<Synced[]> {
  const { repo } = replica;
  const enabled = options.remote === undefined ? enabledRemotes(repo) : [];
  await finishPurges(replica.hub);
  const results: Synced[] = [];
  for (const name of enabled.length > 0 ? enabled : [options.remote]) {
    const remote = chooseRemote(repo, { name, direction: "push" });
    const link = await openLink(replica, remote, { takesRules: options.takeRules });
    const enablement = enablementOf(repo, remote.name);
    const sessions = Boolean(options.sessions || enablement?.sessions);
    const terms = JSON.stringify([sessions, enablement]);
    const report = await exchangeIfMoved(link, wholeScope(repo, remote.name, sessions), terms);
    await redactPointsToo(replica, remote.name, report);
    const transcripts = options.transcripts
      ? await (await import("../../sync/transcripts.ts")).exchangeTranscripts(link)
      : [];
    results.push({ ...summarise(link.name, report), transcripts });
  }
  return results;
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

/** A report as plain data. */
export function summarise(remote: string, report: Report): Synced {
  const { fetched, joined, pushed, problems } = report;
  return {
    remote,
    fetched: [...fetched],
    joined: [...joined],
    pushed: [...pushed],
    transcripts: [],
    problems,
  };
}
