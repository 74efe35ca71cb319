import { logRef } from "../hub/names.ts";
import { remoteNamed } from "../transport/remote.ts";
import { Ledger } from "./ledger.ts";
import { openLink, type Replica, urlOf } from "./link.ts";
import { takesSessions } from "./scope.ts";
import { enabledRemotes } from "./settings.ts";
import { exchangeRefs } from "./upstream.ts";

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

  const tips = new Ledger(repo, urlNamed(name)).tips(sessions.map((id) => logRef("session", id)));
  const unsent = sessions.filter((id) => {
    const ours = repo.refs.get(logRef("session", id));
    return ours !== null && ours !== tips.get(logRef("session", id));
  });
  if (unsent.length === 0) return [];
  const link = await openLink(replica, remoteNamed(repo.config, name), { fromHook: true });
  await exchangeRefs(link, unsent.map((id) => logRef("session", id)));
  return unsent;
}
