import type { Oid } from "../git/hash.ts";
import type { Repository } from "../git/repository.ts";
import { commitsBetween } from "../git/walk.ts";
import { logRef } from "../hub/names.ts";
import { remoteNamed } from "../transport/remote.ts";
import { lastSeenAt, openLink, type Replica, urlOf } from "./link.ts";
import { enabledRemotes } from "./settings.ts";
import { exchangeRefs, publishTo, takesSessions } from "./upstream.ts";

/**
 * From a `pre-push` hook, sends ahead the sessions that the pushed commits name, if that remote
 * takes sessions. `remote` is a name or a URL, as git gives it. Gives the ids that had to go.
 */
export async function carrySessions(
  replica: Replica,
  { remote, sessions }: { readonly remote: string; readonly sessions: readonly string[] },
): Promise<string[]> {
  const { repo } = replica;
  const urlNamed = (name: string): string => urlOf(repo, remoteNamed(repo.config, name));
  const name = enabledRemotes(repo).find((name) => urlNamed(name) === urlNamed(remote));
  if (name === undefined || !takesSessions(repo, name)) return [];

  const tips = lastSeenAt(repo, name, sessions.map((id) => logRef("session", id)));
  const unsent = sessions.filter((id) => {
    const ours = repo.refs.get(logRef("session", id));
    return ours !== null && ours !== tips.get(logRef("session", id));
  });
  if (unsent.length === 0) return [];
  const link = await openLink(replica, remoteNamed(repo.config, name), { fromHook: true });
  await exchangeRefs(link, unsent.map((id) => logRef("session", id)));
  return unsent;
}

/**
 * After a redaction or an answer, which are meant for whoever else holds the session. A remote that
 * holds it, but is sent no sessions from here, gets a redaction all the same, and nothing else.
 */
export async function tellHolders(replica: Replica, session: string): Promise<void> {
  const { repo, context } = replica;
  const ref = logRef("session", session);
  for (const name of enabledRemotes(repo).filter((name) => !takesSessions(repo, name))) {
    const theirs = lastSeenAt(repo, name, [ref]).get(ref);
    if (theirs === undefined) continue;
    if (addsOnlyRedactions(repo, ref, theirs)) await publishTo(replica, name, [ref]);
    else {
      context.warn(
        `recorded here, but not on ${name}, which is sent no sessions from this clone; ` +
          "`waymark hub sync --sessions` sends all that are here",
      );
    }
  }
}

/** Whether a log here holds nothing past `theirs` but tombstones and joins, and so no prompt. */
export function addsOnlyRedactions(repo: Repository, ref: string, theirs: Oid): boolean {
  return repo.objects.has(theirs) && commitsBetween(repo, [repo.refs.get(ref)!], [theirs])
    .every(({ message }) => /^(event\.redacted |join\n)/.test(message));
}
