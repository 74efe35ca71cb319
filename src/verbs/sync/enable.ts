import { misuse, notFound } from "../../errors.ts";
import { editConfig } from "../../git/config/edit.ts";
import { isRefName } from "../../git/refs/name.ts";
import type { Repository } from "../../git/repository.ts";
import { disableRemote, enableRemote } from "../../sync/enable.ts";
import { identityOf } from "../../sync/identity.ts";
import { type Replica, urlOf } from "../../sync/link.ts";
import { enabledRemotes } from "../../sync/settings.ts";
import { chooseRemote, type Remote, remoteNamed, remoteNames } from "../../transport/remote.ts";
import { summarise, type Synced } from "./sync.ts";

export interface EnableOptions {
  /** A name, URL or path. By default, the remote of the current branch. */
  readonly remote?: string;
  /** The name to give a URL that is not yet a remote. */
  readonly as?: string;
  readonly sessions?: boolean;
  /** The identity that the remote must have. */
  readonly repoId?: string;
  /** Asked about an identity that is met for the first time, unless `repoId` is given. */
  confirm?(question: string): boolean | undefined;
}

export interface Enabled extends Synced {
  readonly url: string;
  /** `null` while neither side has an identity. */
  readonly repoId: string | null;
  /** The remote is a hub, and not a plain git remote. */
  readonly hub: boolean;
  readonly sessions: boolean;
}

/** Pins a remote's identity, fetches its logs, and has the verbs that write publish to it. */
export async function enableHub(replica: Replica, options: EnableOptions = {}): Promise<Enabled> {
  const { repo } = replica;
  const asked = chooseRemote(repo, { name: options.remote, direction: "push" });
  const known = configuredAs(repo, asked);
  const name = known?.name ?? freeName(repo, options.as ?? "origin");
  const url = urlOf(repo, asked);
  const accept = (repoId: string): boolean =>
    Boolean(options.confirm?.(`${url} has the identity ${repoId}. Trust it?`));

  const { report, sessions, isHub } = await enableRemote(replica, known ?? asked, {
    sessions: options.sessions,
    repoId: options.repoId,
    accept,
    recordAs: name,
  });
  if (!known) addRemote(repo, name, asked.name);
  const repoId = identityOf(repo) ?? null;
  return { ...summarise(name, report), url, repoId, hub: isHub, sessions };
}

/** Undoes `enableHub`. The identity, its pin, the trust log and all that is unpushed stay. */
export async function disableHub(
  replica: Replica,
  options: { readonly remote?: string } = {},
): Promise<{ remote: string; url: string; removed: string[] }> {
  const { repo } = replica;
  const enabled = enabledRemotes(repo);
  const name = options.remote ?? enabled.at(0);
  const remote = name === undefined
    ? undefined
    : configuredAs(repo, remoteNamed(repo.config, name));
  if (!remote || !enabled.includes(remote.name)) {
    throw notFound("hub sync is not enabled for that remote", "see `waymark hub status`");
  }
  const removed = await disableRemote(replica, remote);
  return { remote: remote.name, url: urlOf(repo, remote), removed };
}

/** The repository's own remote of that name, or at that URL. */
function configuredAs(repo: Repository, asked: Remote): Remote | undefined {
  const remotes = remoteNames(repo.config).map((name) => remoteNamed(repo.config, name));
  return remotes.find(({ name }) => name === asked.name) ??
    remotes.find((remote) => urlOf(repo, remote) === urlOf(repo, asked));
}

function freeName({ config }: Repository, name: string): string {
  if (!isRefName(`refs/remotes/${name}/HEAD`)) throw misuse(`${name} cannot name a remote`);
  if (config.get(`remote.${name}.url`) === undefined) return name;
  throw misuse(`the remote ${name} has another URL`, "name this one with --as");
}

function addRemote(repo: Repository, name: string, url: string): void {
  editConfig(repo, {
    [`remote.${name}.url`]: () => [url],
    [`remote.${name}.fetch`]: () => [`+refs/heads/*:refs/remotes/${name}/*`],
  });
}
