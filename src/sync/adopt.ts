import { openCredential } from "../hub/auth/credential.ts";
import { defaultRemote, type Remote, remoteNamed } from "../transport/remote.ts";
import { isHttp } from "../transport/url.ts";
import { enableRemote } from "./enable.ts";
import { identityOf } from "./identity.ts";
import { pinnedIdentity } from "./known_repos.ts";
import { type Replica, urlOf } from "./link.ts";
import { describeProblem } from "./report.ts";

/**
 * Enables hub sync in a fresh clone that has nothing left to ask: its remote's identity is pinned
 * already, or is named by the credential that it was cloned with. True if it now has that identity.
 */
export async function adoptRemote(replica: Replica): Promise<boolean> {
  const { repo, context } = replica;
  const name = repo.workTree === null ? undefined : defaultRemote(repo, "fetch");
  if (name === undefined) return false;
  const remote = remoteNamed(repo.config, name);
  const repoId = pinnedIdentity(context, urlOf(repo, remote)) ?? await identityInUrl(remote);
  if (repoId === undefined) return false;

  const { report } = await enableRemote(replica, remote, { repoId });
  context.warn(`enabled hub sync with ${name}, whose identity is ${repoId}`);
  for (const problem of report.problems) context.warn(describeProblem(problem));
  return identityOf(repo) !== undefined;
}

async function identityInUrl({ url }: Remote): Promise<string | undefined> {
  const token = isHttp(url) ? /[/:](hub1\.[\w.-]+):?@/.exec(url)?.[1] : undefined;
  return token && (await openCredential(token)).claim.repo;
}
