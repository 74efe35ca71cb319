/** Minting a credential for a hub's URL, in a repository or outside any. */
import type { Context } from "../../context.ts";
import { homeOf } from "../../home.ts";
import { parseChallenge } from "../../hub/auth/challenge.ts";
import { type CredentialTerms, mintCredential } from "../../hub/auth/credential.ts";
import { loadSigner } from "../../ssh/signer.ts";
import { pinnedIdentity } from "../../sync/known_repos.ts";
import { canonicalUrl } from "../../transport/url.ts";
import type { Location } from "../locate.ts";

/** `repo` names a repository here with the same identity, and `root` is where one may be. */
export interface Wanted extends Location, Pick<CredentialTerms, "capabilities" | "ttlSeconds"> {
  readonly key?: string;
  /** The WWW-Authenticate header that the server has sent already. */
  readonly challenge?: string;
}

/** A credential that is bound to the URL's host; undefined if that is no hub. */
export async function credentialAt(
  context: Context,
  url: URL,
  wanted: Wanted,
): Promise<string | undefined> {
  const repo = await identityAt(context, url, wanted);
  if (repo === undefined) return undefined;
  const key = wanted.key || context.env.WAYMARK_KEY || await configuredKey(context);
  const terms = { ...wanted, repo, audience: url.host, now: context.now() };
  return await mintCredential(await loadSigner(key, context), terms);
}

/**
 * A pin comes first. Failing one, the server's word is enough for a credential that is bound to its
 * host, since no other host will take that.
 */
async function identityAt(context: Context, url: URL, wanted: Wanted): Promise<string | undefined> {
  const { cwd, env } = context;
  const { repo, root, challenge } = wanted;
  if (repo !== undefined) return (await import("./identity.ts")).namedIdentity(context, wanted);
  const hasPins = env.XDG_CONFIG_HOME || homeOf(env);
  const pinned = hasPins ? pinnedIdentity(context, canonicalUrl(url.href, cwd)) : undefined;
  if (pinned !== undefined) return pinned;
  if (challenge !== undefined) return parseChallenge(challenge)?.repo;
  const { claimedIdentity, localIdentity } = await import("./identity.ts");
  return localIdentity(context, url, root) ?? await claimedIdentity(context, url);
}

async function configuredKey(context: Context): Promise<string> {
  const [{ gitSettings }, { defaultKey, noKey }] = await Promise.all([
    import("./git_settings.ts"),
    import("../key.ts"),
  ]);
  const key = defaultKey(gitSettings(context), context);
  if (key === undefined) throw noKey();
  return key;
}
