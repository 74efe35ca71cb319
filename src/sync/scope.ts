import type { Repository } from "../git/repository.ts";
import { parseLogRef } from "../hub/names.ts";
import type { Scope } from "./exchange.ts";
import { META_REFS, SESSION_PREFIX, SHARED_PREFIXES, takesSessions } from "./settings.ts";

/**
 * What a full sync exchanges. Without `sessions`, those that are here already are still kept up
 * to date: that is how a redaction reaches them.
 */
export function wholeScope(repo: Repository, remote: string, sessions: boolean): Scope {
  const listsSessions = sessions || repo.refs.list(SESSION_PREFIX).length > 0;
  const isShared = (ref: string): boolean => sessions || !ref.startsWith(SESSION_PREFIX);
  let sendsSessions: boolean | undefined;
  return {
    prefixes: listsSessions ? [...SHARED_PREFIXES, SESSION_PREFIX] : SHARED_PREFIXES,
    takes: (ref, isHere) => isHere || isShared(ref),
    // Asked late, since it rests on rules that this very exchange may bring.
    gives: (ref) =>
      (META_REFS.includes(ref) || parseLogRef(ref) !== null) &&
      (isShared(ref) || (sendsSessions ??= takesSessions(repo, remote))),
  };
}
