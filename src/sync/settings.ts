/**
 * Which remotes a clone syncs with. The refspecs go under a key of Waymark's own in the remote's
 * section: under `fetch`, a plain `git fetch` would fail on a redacted log, or bring its bytes back.
 */
import { configOf } from "../git/config.ts";
import { readConfigFile } from "../git/config/load.ts";
import type { Repository } from "../git/repository.ts";
import { GENESIS_REF, logRef, POLICY_REF, TRUST_REF } from "../hub/names.ts";
import { defaultRemote, remoteNames } from "../transport/remote.ts";

/** The identity, the trust log and the rules. */
export const META_PREFIX = "refs/meta/";

/** What every exchange carries, in the order that it must arrive. */
export const META_REFS: readonly string[] = [GENESIS_REF, TRUST_REF, POLICY_REF];

export const SESSION_PREFIX: string = logRef("session", "");

/** What every sync exchanges. */
export const SHARED_PREFIXES: readonly string[] = [
  META_PREFIX,
  logRef("pr", ""),
  logRef("task", ""),
];

/** What `hub enable` recorded about a remote. */
export interface Enablement {
  /** Sessions are exchanged too. */
  readonly sessions: boolean;
  /** It is a hub, with a door of its own. */
  readonly isHub: boolean;
}

/** A remote's settings, or `undefined` if hub sync is not enabled for it. */
export function enablementOf(repo: Repository, remote: string): Enablement | undefined {
  // Read afresh, since a verb may have enabled the remote after it opened the repository.
  const config = configOf(readConfigFile(`${repo.commonDir}/config`).settings, repo.env);
  const refspecs = config.all(`remote.${remote}.hubRefs`);
  if (refspecs.length === 0) return undefined;
  return {
    sessions: refspecs.includes(`${SESSION_PREFIX}*`),
    isHub: config.boolean(`remote.${remote}.hub`) ?? false,
  };
}

/** The remotes with hub sync enabled. The first is the one that settles claims. */
export function enabledRemotes(repo: Repository): string[] {
  const enabled = remoteNames(repo.config).filter((name) => enablementOf(repo, name));
  const usual = enabled.length > 1 ? defaultRemote(repo, "fetch") : undefined;
  return enabled.sort((a, b) => Number(b === usual) - Number(a === usual));
}

/** What a full sync lists. Sessions that are here already are kept up to date, for their redactions. */
export function syncedPrefixes(repo: Repository, sessions: boolean): readonly string[] {
  const listsSessions = sessions || repo.refs.list(SESSION_PREFIX).length > 0;
  return listsSessions ? [...SHARED_PREFIXES, SESSION_PREFIX] : SHARED_PREFIXES;
}
