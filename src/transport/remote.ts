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
  /** Where `git push` goes, if it was chosen for a push and that is elsewhere. */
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
    const [pushUrl] = direction === "push" ? pushUrlsOf(repo.config, chosen) : [remote.url];
    return pushUrl === remote.url ? remote : { ...remote, pushUrl };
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
  const configured = urlsOf(config, name, "url").at(0);
  const url = rewritten(config, configured ?? name, "insteadOf") ?? configured ?? name;
  if (configured === undefined && !/[/:\\]|^\.\.?$|\.git$/.test(url)) {
    throw misuse(`there is no remote named ${JSON.stringify(name)}`, "`git remote -v` lists them");
  }
  return { name, url };
}

/** Each place that `git push` sends to for a remote's name, or a URL. */
export function pushUrlsOf(config: Config, name: string): string[] {
  const plain = (url: string): string => rewritten(config, url, "insteadOf") ?? url;
  const explicit = urlsOf(config, name, "pushurl");
  if (explicit.length > 0) return explicit.map(plain);
  const configured = urlsOf(config, name, "url");
  const urls = configured.length > 0 ? configured : [name];
  const redirected = urls.flatMap((url) => rewritten(config, url, "pushInsteadOf") ?? []);
  return redirected.length > 0 ? redirected : urls.map(plain);
}

/** What to call a remote in messages. */
export function displayName({ name }: Remote): string {
  return withoutCredentials(name);
}

/** An empty value drops those before it. */
function urlsOf(config: Config, name: string, key: "url" | "pushurl"): string[] {
  const urls = config.all(`remote.${name}.${key}`);
  return urls.slice(urls.lastIndexOf("") + 1);
}

/** Of the `url.<base>.<key>` prefixes that match, if any, the longest is replaced by its base. */
function rewritten(
  config: Config,
  url: string,
  key: "insteadOf" | "pushInsteadOf",
): string | undefined {
  const best = config.subsections("url")
    .flatMap((base) => config.all(`url.${base}.${key}`).map((prefix) => ({ base, prefix })))
    .filter(({ prefix }) => url.startsWith(prefix))
    .sort((a, b) => b.prefix.length - a.prefix.length).at(0);
  return best && best.base + url.slice(best.prefix.length);
}
