/** Finding the RepoID that a credential for some URL must name. */
import type { Context } from "../../context.ts";
import { failure, messageOf } from "../../errors.ts";
import { homeOf } from "../../git/config.ts";
import { parseChallenge } from "../../hub/auth/challenge.ts";
import { pinnedIdentity } from "../../sync/known_repos.ts";
import { canonicalUrl } from "../../transport/url.ts";

const ASK_TIMEOUT_MS = 10_000;

export interface Clues {
  /** The WWW-Authenticate header that the server has sent already. */
  readonly challenge?: string;
  /** Where a repository of the same name may be. */
  readonly root?: string;
}

/**
 * The identity at a URL; undefined if that is no hub. A pin comes first. Failing one, the server's
 * word is enough for a credential that is bound to its host, since no other host will take that.
 */
export async function identityAt(
  context: Context,
  url: URL,
  { challenge, root }: Clues,
): Promise<string | undefined> {
  const { cwd, env } = context;
  const hasPins = env.XDG_CONFIG_HOME || homeOf(env);
  const pinned = hasPins ? pinnedIdentity(context, canonicalUrl(url.href, cwd)) : undefined;
  if (pinned !== undefined) return pinned;
  if (challenge !== undefined) return parseChallenge(challenge)?.repo;
  const { localIdentity } = await import("./local_identity.ts");
  return localIdentity(context, url, root) ?? await claimedIdentity(url);
}

async function claimedIdentity(url: URL): Promise<string | undefined> {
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
