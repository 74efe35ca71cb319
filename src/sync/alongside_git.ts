import { readCommit } from "../git/commit.ts";
import type { Repository } from "../git/repository.ts";
import { entryAt } from "../git/tree.ts";
import { gitTransport } from "../transport/git/transport.ts";
import { askPrePushHook } from "../transport/pre_push.ts";
import type { Remote } from "../transport/remote.ts";
import type { Transport } from "../transport/transport.ts";

/** The built-in client, for branches: it leaves to the user's git the two things that are git's. */
export function alongsideGit(repo: Repository, remote: Remote, http: Transport): Transport {
  return {
    name: http.name,
    listRefs: (prefixes) => http.listRefs(prefixes),
    survey: (prefixes, known) => http.survey(prefixes, known),
    fetch(wants, options) {
      const deepens = options?.complete && hasShallowPoints(repo);
      return (deepens ? gitTransport(repo, remote) : http).fetch(wants, options);
    },
    async push(updates, options) {
      if (!options?.fromHook) await askPrePushHook(repo, remote, updates);
      return await http.push(updates, options);
    },
  };
}

function hasShallowPoints({ objects, shallow }: Repository): boolean {
  return shallow().values().some((id) =>
    entryAt(objects, readCommit(objects, id).tree, "manifest.json")
  );
}
