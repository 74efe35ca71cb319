import type { Oid } from "../git/hash.ts";
import type { Repository } from "../git/repository.ts";
import type { Hub } from "../hub/hub.ts";
import type { Remote } from "../transport/remote.ts";
import { remoteNamed } from "../transport/remote.ts";
import { canonicalUrl } from "../transport/url.ts";
import { type Client, type Connection, isHub } from "./connect.ts";
import { pinnedIdentity } from "./known_repos.ts";
import { Ledger } from "./ledger.ts";

/** A repository that holds a copy of the logs. A verb's workspace is one. */
export interface Replica extends Client {
  readonly hub: Hub;
}

export interface LinkOptions {
  /** The identity that the user says the remote has. */
  readonly repoId?: string;
  /** Asks the remote whether it is a hub, whatever was recorded. */
  readonly probe?: boolean;
  /** Decides whether to trust an identity that is neither pinned nor this repository's own. */
  accept?(repoId: string): boolean;
  /** Where the rules have changed on both sides, the remote's replace ours. */
  readonly takesRules?: boolean;
  /** Pushes are made from a `pre-push` hook. */
  readonly fromHook?: boolean;
}

/** A replica, joined to one remote for the length of one command. */
export interface Link<R extends Client = Replica> extends Connection, LinkOptions {
  readonly replica: R;
  /** What to call the remote in messages. */
  readonly name: string;
  /** Its canonical URL. */
  readonly url: string;
  /** It has a door of its own, and can hold a log whose redacted blobs are gone. */
  readonly isHub: boolean;
  /** This replica follows it: its identity is pinned, and a hub's rules are taken as they are. */
  readonly isUpstream: boolean;
  readonly ledger: Ledger;
}

/** Links a clone to one of its remotes, or to a URL. */
export async function openLink<R extends Client>(
  replica: R,
  remote: Remote,
  options: LinkOptions = {},
): Promise<Link<R>> {
  const { repo } = replica;
  const url = urlOf(repo, remote);
  const hasDoor = await isHub(replica, remote, options);
  const connection = hasDoor
    ? (await import("./hub_client.ts")).overHttp(
      replica,
      remote,
      await expectedIdentity(replica, url),
    )
    : { transport: (await import("../transport/disk.ts")).plainTransport(repo, remote) };
  const where = { name: connection.transport.name, url, isHub: hasDoor, isUpstream: true };
  return { ...connection, ...options, ...where, replica, ledger: new Ledger(repo, url) };
}

/** The canonical URL of a remote. Git takes a relative path from the top of the work tree. */
export function urlOf(repo: Repository, remote: Remote): string {
  return canonicalUrl(remote.url, repo.workTree ?? repo.gitDir);
}

async function expectedIdentity(
  { repo, context }: Client,
  url: string,
): Promise<string | undefined> {
  return pinnedIdentity(context, url) ?? (await import("./identity.ts")).identityOf(repo);
}

/** Where a remote's refs, or some of them, were when this clone last heard from it. */
export function lastSeenAt(
  repo: Repository,
  remote: string,
  refs?: readonly string[],
): ReadonlyMap<string, Oid> {
  return new Ledger(repo, urlOf(repo, remoteNamed(repo.config, remote))).tips(refs);
}
