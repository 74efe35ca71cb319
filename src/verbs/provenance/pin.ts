import { misuse } from "../../errors.ts";
import type { Hub } from "../../hub/hub.ts";
import { pinnedIdentity } from "../../sync/known_repos.ts";
import { urlOf } from "../../sync/link.ts";
import { enabledRemotes } from "../../sync/settings.ts";
import { remoteNamed } from "../../transport/remote.ts";

/** The pin is kept outside the repository, where nobody who can push can change it. */
export function pinOfRemote({ repo, context }: Hub): string {
  for (const name of enabledRemotes(repo)) {
    const url = urlOf(repo, remoteNamed(repo.config, name));
    const pinned = pinnedIdentity(context, url);
    if (pinned) return pinned;
  }
  throw misuse(
    "no RepoID is pinned, and a repository cannot vouch for itself",
    "pass --repo-id or set WAYMARK_REPO_ID; `waymark hub whoami` shows it in a clone that you trust",
  );
}
