import type { Context } from "../../context.ts";
import { misuse } from "../../errors.ts";
import type { Repository } from "../../git/repository.ts";
import { contains } from "../../sync/ancestry.ts";
import { pinnedIdentity, removePin } from "../../sync/known_repos.ts";
import { Ledger } from "../../sync/ledger.ts";
import { lastSeenAt, urlOf } from "../../sync/link.ts";
import { wholeScope } from "../../sync/scope.ts";
import { enabledRemotes, enablementOf } from "../../sync/settings.ts";
import { chooseRemote } from "../../transport/remote.ts";
import { canonicalUrl } from "../../transport/url.ts";

/** What is known here of one remote. Nothing is asked of the remote itself. */
export interface RemoteStatus {
  readonly url: string;
  /** The identity pinned for the URL. */
  readonly repoId: string | null;
  /** The remote's name, if hub sync is enabled for it. */
  readonly remote: string | null;
  readonly hub: boolean;
  readonly sessions: boolean;
  /** The refs that hold something that the remote lacked when it was last seen. */
  readonly unpushed: readonly string[];
}

/** The remote asked for; else every enabled one; else the branch's. */
export function hubStatus(context: Context, repo?: Repository, asked?: string): RemoteStatus[] {
  const enabled = repo ? enabledRemotes(repo) : [];
  const names = asked === undefined && enabled.length > 0 ? enabled : [asked];
  return names.map((name) => {
    const url = urlMeant(context, repo, name);
    const pin = { url, repoId: pinnedIdentity(context, url) ?? null };
    const remote = enabled.find((other) => urlMeant(context, repo, other) === url);
    if (!repo || !remote) {
      return { ...pin, remote: null, hub: false, sessions: false, unpushed: [] };
    }
    const { isHub, sessions } = enablementOf(repo, remote)!;
    return { ...pin, remote, hub: isHub, sessions, unpushed: unpushedRefs(repo, remote, sessions) };
  });
}

/** Drops a URL's pin, so that the identity that it shows next can be trusted. */
export function forgetHub(
  context: Context,
  repo?: Repository,
  asked?: string,
): { url: string; forgotten: boolean } {
  const url = urlMeant(context, repo, asked);
  if (repo) new Ledger(repo, url).discard();
  return { url, forgotten: removePin(context, url) };
}

function urlMeant(context: Context, repo?: Repository, name?: string): string {
  if (repo) return urlOf(repo, chooseRemote(repo, { name, direction: "push" }));
  if (name === undefined) throw misuse("this is no repository", "give the URL of one");
  return canonicalUrl(name, context.cwd);
}

function unpushedRefs(repo: Repository, remote: string, sessions: boolean): string[] {
  const tips = lastSeenAt(repo, remote);
  const { prefixes, gives } = wholeScope(repo, remote, sessions);
  return prefixes.flatMap((prefix) => repo.refs.list(prefix))
    .filter(({ name, id }) => {
      const seen = tips.get(name);
      return seen !== id && gives(name, seen) && !(seen && contains(repo, seen, id));
    })
    .map(({ name }) => name);
}
