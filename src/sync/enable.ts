/** Starting and ending a clone's sync with a remote. */
import { messageOf } from "../errors.ts";
import { editConfig } from "../git/config/edit.ts";
import type { RefUpdate } from "../git/refs/store.ts";
import type { Repository } from "../git/repository.ts";
import { HUB_PREFIX } from "../hub/names.ts";
import type { Remote } from "../transport/remote.ts";
import { exchange } from "./exchange.ts";
import { type LinkOptions, openLink, type Replica } from "./link.ts";
import type { Report } from "./report.ts";
import { wholeScope } from "./scope.ts";
import {
  enabledRemotes,
  type Enablement,
  enablementOf,
  META_PREFIX,
  SESSION_PREFIX,
  SHARED_PREFIXES,
} from "./settings.ts";

/** Keeps `git fetch` from forcing a log over unpushed records, or failing on a redacted one. */
const EXCLUSIONS = [`^${HUB_PREFIX}*`, `^${META_PREFIX}*`];

export interface EnableTerms extends LinkOptions {
  readonly sessions?: boolean;
  /** The name that the remote is about to be given, if it is still only a URL. */
  readonly recordAs?: string;
}

/** Pins the remote's identity and fetches its logs. Only then is it recorded as enabled. */
export async function enableRemote(
  replica: Replica,
  remote: Remote,
  options: EnableTerms,
): Promise<Enablement & { readonly report: Report }> {
  const { repo } = replica;
  const sessions = Boolean(options.sessions || enablementOf(repo, remote.name)?.sessions);
  const link = await openLink(replica, remote, { ...options, probe: true });
  const scope = { ...wholeScope(repo, remote.name, sessions), gives: () => false };
  const { report } = await exchange(link, scope);
  const enablement = { sessions, isHub: link.isHub };
  record(repo, options.recordAs ?? remote.name, enablement);
  return { ...enablement, report };
}

/**
 * Ends the sync, and removes the logs that it brought. Gives their refs. A log stays unless the
 * remote is seen to hold all of it now, as this may be the last copy.
 */
export async function disableRemote(replica: Replica, remote: Remote): Promise<string[]> {
  const { repo, context } = replica;
  const isLast = enabledRemotes(repo).every((name) => name === remote.name);
  const removals = isLast
    ? await spareLogs(replica, remote).catch((error) => {
      context.warn(
        `every log is kept, as the remote's copies are unconfirmed: ${messageOf(error)}`,
      );
      return [];
    })
    : [];
  record(repo, remote.name, undefined);
  repo.refs.update(removals);
  return removals.map(({ name }) => name);
}

async function spareLogs(replica: Replica, remote: Remote): Promise<RefUpdate[]> {
  const { transport, ledger } = await openLink(replica, remote);
  const theirs = await transport.listRefs([HUB_PREFIX]);
  const brought = ledger.brought();
  return replica.repo.refs.list(HUB_PREFIX)
    .filter(({ name, id }) => brought.has(name) && theirs.get(name) === id)
    .map(({ name, id }) => ({ name, from: id, to: null }));
}

function record(repo: Repository, remote: string, enablement: Enablement | undefined): void {
  const prefixes = [...SHARED_PREFIXES, ...enablement?.sessions ? [SESSION_PREFIX] : []];
  editConfig(repo, {
    [`remote.${remote}.hubRefs`]: () => enablement ? prefixes.map((prefix) => `${prefix}*`) : [],
    [`remote.${remote}.hub`]: () => enablement?.isHub ? ["true"] : [],
    [`remote.${remote}.fetch`]: (refspecs) => {
      const own = refspecs.filter((refspec) => !EXCLUSIONS.includes(refspec));
      return enablement && own.some(takesInLogs) ? [...own, ...EXCLUSIONS] : own;
    },
  });
}

/** Whether a refspec, such as a mirror's, would have `git fetch` bring records. */
function takesInLogs(refspec: string): boolean {
  const source = refspec.replace(/^\+/, "").split(/[*:]/, 1)[0];
  return [HUB_PREFIX, META_PREFIX].some((prefix) =>
    prefix.startsWith(source) || source.startsWith(prefix)
  );
}
