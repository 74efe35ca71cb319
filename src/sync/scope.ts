import type { Repository } from "../git/repository.ts";
import { parseLogRef } from "../hub/names.ts";
import { readPolicy } from "../policy/document.ts";
import { enablementOf, META_REFS, SESSION_PREFIX, syncedPrefixes } from "./settings.ts";

/** Which refs to exchange, beside the identity, the trust log and the rules. */
export interface Scope {
  readonly prefixes: readonly string[];
  /** Whether to bring a log that differs. By default, every one. */
  takes?(ref: string, isHere: boolean): boolean;
  /** Whether to send a ref that the remote lacks. By default, every one. */
  gives?(ref: string): boolean;
}

/** What a full sync exchanges. */
export function wholeScope(repo: Repository, remote: string, sessions: boolean): Scope {
  const isShared = (ref: string): boolean => sessions || !ref.startsWith(SESSION_PREFIX);
  let sendsSessions: boolean | undefined;
  return {
    prefixes: syncedPrefixes(repo, sessions),
    takes: (ref, isHere) => isHere || isShared(ref),
    // Asked late, since it rests on rules that this very exchange may bring.
    gives: (ref) =>
      (META_REFS.includes(ref) || parseLogRef(ref) !== null) &&
      (isShared(ref) || (sendsSessions ??= takesSessions(repo, remote))),
  };
}

/** Sessions go only where the user sent them, or to a hub that would refuse the code without. */
export function takesSessions(repo: Repository, remote: string): boolean {
  const { sessions = false, isHub = false } = enablementOf(repo, remote) ?? {};
  return sessions || (isHub && readPolicy(repo).rules.requireProvenance);
}
