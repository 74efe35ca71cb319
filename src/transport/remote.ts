/** Which remote a command means, and where that is, by git's own settings. */
import { misuse } from "../errors.ts";
import type { Config } from "../git/config.ts";
import { currentBranch, type Repository } from "../git/repository.ts";
import { withoutCredentials } from "./url.ts";

/** A remote of this repository, or a URL or path given in place of one. */
export interface Remote {
  /** What git calls it: its name, or else the URL as typed. */
  readonly name: string;
  /** Where it is, after `insteadOf`. May hold credentials. */
  readonly url: string;
  /** Where `git push` goes, if it was chosen for a push and has a `pushurl`. */
  readonly pushUrl?: string;
  /** Only this very URL is spoken to: no redirect is followed. */
  readonly isFixed?: boolean;
}

export interface RemoteChoice {
  /** What the user asked for: a name, a URL or a path. */
  readonly name?: string;
  readonly direction: "push" | "fetch";
}

/** The remote asked for, or else the one that the code branch is pushed to or fetched from. */
export function chooseRemote(repo: Repository, { name, direction }: RemoteChoice): Remote {
  const chosen = name ?? defaultRemote(repo, direction);
  if (chosen !== undefined) {
    const remote = remoteNamed(repo.config, chosen);
    const pushUrl = direction === "push" && repo.config.all(`remote.${chosen}.pushurl`).at(0);
    return pushUrl ? { ...remote, pushUrl: rewritten(repo.config, pushUrl) } : remote;
  }
  const names = remoteNames(repo.config);
  throw names.length === 0
    ? misuse("this repository has no remote", "add one with `git remote add origin URL`")
    : misuse("this branch tracks no remote", `choose with --remote: ${names.join(", ")}`);
}

/** The name that git would use with none given, if there is one. */
export function defaultRemote(repo: Repository, direction: "push" | "fetch"): string | undefined {
  const { config } = repo;
  const branch = currentBranch(repo);
  const names = remoteNames(config);
  const forPushes = [
    branch && config.get(`branch.${branch}.pushRemote`),
    config.get("remote.pushDefault"),
  ];
  const candidates = [
    ...direction === "push" ? forPushes : [],
    branch && config.get(`branch.${branch}.remote`),
    names.length === 1 ? names[0] : names.find((name) => name === "origin"),
  ];
  // A branch that tracks another local branch has the remote ".".
  return candidates.find((name) => name && name !== ".") ?? undefined;
}

/** The remotes that lead somewhere. */
export function remoteNames(config: Config): string[] {
  return config.subsections("remote").filter((name) => config.get(`remote.${name}.url`));
}

/** The remote of this name; failing that, the name is taken as a URL or path, as git takes it. */
export function remoteNamed(config: Config, name: string): Remote {
  const configured = config.all(`remote.${name}.url`).at(0);
  const url = rewritten(config, configured ?? name);
  if (configured === undefined && !/[/:\\]|^\.\.?$|\.git$/.test(url)) {
    throw misuse(`there is no remote named ${JSON.stringify(name)}`, "`git remote -v` lists them");
  }
  return { name, url };
}

/** What to call a remote in messages. */
export function displayName({ name }: Remote): string {
  return withoutCredentials(name);
}

/** Of the `url.<base>.insteadOf` prefixes that match, the longest is replaced by its base. */
function rewritten(config: Config, url: string): string {
  const best = config.subsections("url")
    .flatMap((base) => config.all(`url.${base}.insteadOf`).map((prefix) => ({ base, prefix })))
    .filter(({ prefix }) => url.startsWith(prefix))
    .sort((a, b) => b.prefix.length - a.prefix.length).at(0);
  return best ? best.base + url.slice(best.prefix.length) : url;
}
