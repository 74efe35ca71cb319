/** The transport that is the user's own git, with their SSH, credentials, proxies and hooks. */
import type { Env } from "../../context.ts";
import { AGENT } from "../../git/protocol/dialect.ts";
import type { Repository } from "../../git/repository.ts";
import { git, runGitAsync } from "../../git/stock.ts";
import { displayName, type Remote } from "../remote.ts";
import type { Transport } from "../transport.ts";
import { isHttp } from "../url.ts";
import { fetch } from "./fetch.ts";
import { survey } from "./list.ts";
import { push } from "./push.ts";
import type { Way } from "./way.ts";

/** A transport that runs the user's git. It reads the remote at `source`, if that is given. */
export function gitTransport(repo: Repository, remote: Remote, source = remote.name): Transport {
  // Git's answers are matched below, so they must not be translated.
  const env = { LANGUAGE: "en", ...isHttp(remote.url) && asWaymark(repo) };
  const way: Way = {
    repo,
    remote,
    source,
    run: (args, options) =>
      runGitAsync(repo, args, { ...options, env: { ...env, ...options?.env }, accept: "any" }),
  };
  return {
    name: displayName(remote),
    listRefs: async (prefixes) => (await survey(way, prefixes)).read(),
    survey: (prefixes) => survey(way, prefixes),
    fetch: (wants, options = {}) => fetch(way, wants, options),
    push: (updates, options = {}) => push(way, updates, options),
  };
}

/**
 * A hub hides redacted logs from stock git, so through git their tombstones would never arrive.
 * The protocol is told who is really asking. Forges go by the HTTP header, which stays git's.
 */
function asWaymark(repo: Repository): Env {
  const own = repo.env.GIT_HTTP_USER_AGENT ?? repo.config.get("http.userAgent") ??
    repo.env.GIT_USER_AGENT ?? git(repo, ["version"]).replace(" version ", "/");
  return { GIT_USER_AGENT: AGENT, GIT_HTTP_USER_AGENT: own };
}
