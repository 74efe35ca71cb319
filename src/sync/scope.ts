import type { Repository } from "../git/repository.ts";
import { parseLogRef } from "../hub/names.ts";
import type { Scope } from "./exchange.ts";
import { addsOnlyRedactions } from "./sessions.ts";
import { META_REFS, SESSION_PREFIX, syncedPrefixes } from "./settings.ts";
import { takesSessions } from "./upstream.ts";

/** What a full sync exchanges. */
export function wholeScope(repo: Repository, remote: string, sessions: boolean): Required<Scope> {
  const isShared = (ref: string): boolean => sessions || !ref.startsWith(SESSION_PREFIX);
  let sendsSessions: boolean | undefined;
  return {
    prefixes: syncedPrefixes(repo, sessions),
    takes: (ref, isHere) => isHere || isShared(ref),
    gives(ref, theirs) {
      if (!META_REFS.includes(ref) && parseLogRef(ref) === null) return false;
      // Asked late, since it rests on rules that this very exchange may bring.
      return isShared(ref) || (sendsSessions ??= takesSessions(repo, remote)) ||
        (theirs !== undefined && addsOnlyRedactions(repo, ref, theirs));
    },
  };
}
