import { owesPurges } from "../../policy/purges.ts";
import type { Client } from "../../sync/connect.ts";
import { glanceAt } from "../../sync/glance.ts";
import { openLink } from "../../sync/link.ts";
import { type Problem, Report } from "../../sync/report.ts";
import { enabledRemotes, enablementOf, syncedPrefixes } from "../../sync/settings.ts";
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
export async function syncHub(client: Client, options: SyncOptions = {}): Promise<Synced[]> {
  const { repo } = client;
  const enabled = options.remote === undefined ? enabledRemotes(repo) : [];
  if (owesPurges(repo)) await (await import("./catch_up.ts")).settleDebts(client);
  const results: Synced[] = [];
  for (const name of enabled.length > 0 ? enabled : [options.remote]) {
    const remote = chooseRemote(repo, { name, direction: "push" });
    const link = await openLink(client, remote, { takesRules: options.takeRules });
    const enablement = enablementOf(repo, remote.name);
    const sessions = Boolean(options.sessions || enablement?.sessions);
    const terms = JSON.stringify({ sessions, enablement });
    const glance = await glanceAt(link, syncedPrefixes(repo, sessions), terms);
    if (glance.isAtRest && !options.transcripts) {
      results.push(summarise(link.name, new Report()));
      continue;
    }
    const { exchangeAll } = await import("./catch_up.ts");
    const errand = { ...options, remote: remote.name, glance, sessions };
    const { report, copied } = await exchangeAll(link, errand);
    results.push({ ...summarise(link.name, report), transcripts: copied });
  }
  return results;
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
