/** The slower ways to find the RepoID that a credential must name. */
import { basename, resolve } from "pathe";
import type { Context } from "../../context.ts";
import { findRepositoryIfAny } from "../../git/discover.ts";
import { isGitDir, openRepository } from "../../git/repository.ts";
import { parseChallenge } from "../../hub/auth/challenge.ts";
import { noIdentity } from "../../hub/reader.ts";
import { identityOf } from "../../sync/identity.ts";
import { Endpoint } from "../../transport/http/endpoint.ts";
import { remoteNamed, remoteNames } from "../../transport/remote.ts";
import { canonicalUrl } from "../../transport/url.ts";
import { isRepositoryName, locateRepository, type Location } from "../locate.ts";
import { gitSettings } from "./git_settings.ts";

/** The identity of the repository that a user named. */
export function namedIdentity(context: Context, location: Location): string {
  using repo = locateRepository(context, location);
  const identity = identityOf(repo);
  if (identity === undefined) throw noIdentity();
  return identity;
}

/** The identity of the current clone if it is one of `url`, else of its namesake under `root`. */
export function localIdentity({ cwd, env }: Context, url: URL, root = "."): string | undefined {
  const wanted = canonicalUrl(url.href, cwd);
  using clone = findRepositoryIfAny(cwd, env);
  const isCloneOfIt = clone && remoteNames(clone.config)
    .some((name) => canonicalUrl(remoteNamed(clone.config, name).url, cwd) === wanted);
  if (isCloneOfIt) return identityOf(clone);

  const name = basename(wanted);
  const folder = resolve(cwd, root, name);
  const gitDir = isRepositoryName(name) ? [folder, `${folder}.git`].find(isGitDir) : undefined;
  using served = gitDir === undefined ? undefined : openRepository(gitDir);
  return served && identityOf(served);
}

/** The identity that the server names in its challenge, reached as the user's git would reach it. */
export async function claimedIdentity(context: Context, url: URL): Promise<string | undefined> {
  // Only the host that the credential will be bound to has a say.
  const remote = { name: url.origin, url: url.href, isFixed: true };
  const endpoint = new Endpoint(gitSettings(context), remote);
  using answer = await endpoint.send({ method: "GET", path: "info/refs?service=git-receive-pack" });
  return parseChallenge(answer.headers.get("WWW-Authenticate"))?.repo;
}
