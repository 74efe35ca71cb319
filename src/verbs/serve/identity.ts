/** Finding the RepoID that a credential for some URL must name. */
import type { Context } from "../../context.ts";
import { failure, messageOf } from "../../errors.ts";
import { homeOf } from "../../git/config.ts";
import { findRepositoryIfAny } from "../../git/discover.ts";
import { parseChallenge } from "../../hub/auth/challenge.ts";
import { identityOf } from "../../sync/identity.ts";
import { pinnedIdentity } from "../../sync/known_repos.ts";
import { remoteNamed, remoteNames } from "../../transport/remote.ts";
import { canonicalUrl } from "../../transport/url.ts";

const ASK_TIMEOUT_MS = 10_000;

/** The identity that is pinned for a URL, or that the current clone of it has. */
export function knownIdentity(context: Context, url: URL): string | undefined {
  const { cwd, env } = context;
  const wanted = canonicalUrl(url.href, cwd);
  const pinned = (env.XDG_CONFIG_HOME || homeOf(env)) && pinnedIdentity(context, wanted);
  if (pinned) return pinned;
  using clone = findRepositoryIfAny(cwd, env);
  const isCloneOfIt = clone && remoteNames(clone.config)
    .some((name) => canonicalUrl(remoteNamed(clone.config, name).url, cwd) === wanted);
  return isCloneOfIt ? identityOf(clone) : undefined;
}

/**
 * The identity that a server claims; undefined if it is no hub. Its word is enough for a credential
 * that is bound to its host, since no other host will take that.
 */
export async function claimedIdentity(url: URL): Promise<string | undefined> {
  const asked = `${url.origin}${
    url.pathname.replace(/\/$/, "")
  }/info/refs?service=git-receive-pack`;
  const signal = AbortSignal.timeout(ASK_TIMEOUT_MS);
  const response = await fetch(asked, { redirect: "manual", signal }).catch((error) => {
    throw failure(`could not reach ${url.origin}: ${messageOf(error.cause ?? error)}`);
  });
  await response.body?.cancel();
  return parseChallenge(response.headers.get("WWW-Authenticate"))?.repo;
}
