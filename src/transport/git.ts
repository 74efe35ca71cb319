/** The transport that is the user's own git, with their SSH, credentials, proxies and hooks. */
import type { Env } from "../context.ts";
import { failure, type WaymarkError } from "../errors.ts";
import type { Oid } from "../git/hash.ts";
import type { Ref, RefUpdate } from "../git/refs/store.ts";
import type { Repository } from "../git/repository.ts";
import { git, type GitOptions, type GitResult, runGitAsync } from "../git/stock.ts";
import { fetchesAroundErasure, SENDER_FAILED } from "./erased.ts";
import { Incoming } from "./incoming.ts";
import { MAX_REFS_PER_COMMAND } from "./limits.ts";
import { markOfBytes } from "./marks.ts";
import { OUR_PUSH } from "./pre_push.ts";
import { displayName, pushUrlsOf, type Remote } from "./remote.ts";
import { acceptance, rejection } from "./report.ts";
import {
  AGENT,
  type FetchOptions,
  type PushOptions,
  type PushResult,
  type Survey,
  type Transport,
} from "./transport.ts";
import { isHttp, withoutCredentials } from "./url.ts";

/** Objects only: no tags, refs, FETCH_HEAD, submodules or clean-up, and no blob left out. */
const FETCH = [
  "fetch",
  "--quiet",
  "--no-tags",
  "--no-prune",
  "--refmap=",
  "--no-write-fetch-head",
  "--no-write-commit-graph",
  "--no-recurse-submodules",
  "--no-auto-gc",
  "--no-filter",
  "--stdin",
];

const AS_ONE_PACK = ["-c", "fetch.unpackLimit=1"];

/** One short of git's "infinite", which would deepen every branch of the clone. */
const WHOLE_HISTORY = "--depth=2147483646";

const PUSH = ["push", "--porcelain", "--no-follow-tags", "--no-recurse-submodules"];

/** A log's earlier blobs may have been redacted, so no delta may be built on them, either way. */
const WITHOUT_DELTAS = ["-c", "pack.window=0"];
const WITHOUT_HAVES = ["-c", "fetch.negotiationAlgorithm=noop"];

/** A remote, as the user's git is to reach it. */
interface Way {
  readonly repo: Repository;
  readonly remote: Remote;
  /** The name or URL to list and fetch. */
  readonly source: string;
  run(args: readonly string[], options?: GitOptions): Promise<GitResult>;
}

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
    async push(updates, options = {}) {
      const size = options.atomic ? updates.length : MAX_REFS_PER_COMMAND;
      const results: PushResult[] = [];
      for (let start = 0; start < updates.length; start += size) {
        results.push(...await push(way, updates.slice(start, start + size), options));
      }
      await checkOnePlace(way, results);
      return results;
    },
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

async function survey({ remote, source, run }: Way, prefixes: readonly string[]): Promise<Survey> {
  // Patterns are matched by the client. Only this flag makes the remote send less.
  const narrowed = prefixes.every((prefix) => prefix.startsWith("refs/heads/")) ? ["--heads"] : [];
  const result = await run(["ls-remote", "--refs", ...narrowed, "--", source]);
  if (result.code !== 0) throw gitFailure("list", remote, result);
  const read = (): Promise<Map<string, Oid>> =>
    Promise.resolve(parseListing(result.text, prefixes));
  return { mark: await markOfBytes(result.stdout), read };
}

function parseListing(text: string, prefixes: readonly string[]): Map<string, Oid> {
  const refs = new Map<string, Oid>();
  for (const line of text.split("\n")) {
    const [id, name] = line.split("\t");
    if (name && prefixes.some((prefix) => name.startsWith(prefix))) refs.set(name, id);
  }
  return refs;
}

async function fetch(
  { repo, remote, source, run }: Way,
  wants: readonly Ref[],
  { haves = [], complete, into }: FetchOptions,
): Promise<void> {
  if (wants.length === 0) return;
  const tips = haves.length <= MAX_REFS_PER_COMMAND ? haves : [];
  const args = [
    ...FETCH,
    ...tips.map((id) => `--negotiation-tip=${id}`),
    ...complete && repo.shallow().size > 0 ? [WHOLE_HISTORY] : [],
    "--",
    source,
  ];
  using incoming = into && new Incoming(repo);
  const attempt = (by: keyof Ref, command: readonly string[]): Promise<GitResult> =>
    run([...incoming ? AS_ONE_PACK : [], ...command], {
      input: wants.map((want) => want[by]).join("\n"),
      env: incoming?.env,
    });
  let result = await attempt("id", args);
  if (/unresolved delta|index-pack/.test(result.stderr) && !SENDER_FAILED.test(result.stderr)) {
    result = await attempt("id", [...WITHOUT_HAVES, ...args]);
  }
  // Protocol v0 serves only the tips of the moment, and one may have moved on since it was listed.
  if (/unadvertised object|not our ref/.test(result.stderr)) result = await attempt("name", args);
  if (incoming && !isHttp(remote.url) && SENDER_FAILED.test(result.stderr)) {
    for (const command of fetchesAroundErasure(remote.url)) {
      if (result.code === 0) break;
      const retried = await attempt("name", command);
      if (retried.code === 0) result = retried;
    }
  }
  // Of a pack in quarantine, it is the caller who judges what may be absent.
  const isHoled = incoming?.packs().length && /did not send all necessary/.test(result.stderr);
  if (result.code !== 0 && !isHoled) throw gitFailure("fetch from", remote, result);
  for (const pack of incoming?.packs() ?? []) {
    const { receivePack } = await import("./packs.ts");
    await receivePack(repo, Deno.openSync(pack).readable, into);
  }
}

async function push(
  { repo, remote, run }: Way,
  updates: readonly RefUpdate[],
  { atomic, fromHook }: PushOptions,
): Promise<PushResult[]> {
  const isMirror = repo.config.boolean(`remote.${remote.name}.mirror`);
  const result = await run([
    ...isMirror ? ["-c", `remote.${remote.name}.mirror=false`] : [],
    ...updates.every(({ name }) => name.startsWith("refs/heads/")) ? [] : WITHOUT_DELTAS,
    ...PUSH,
    ...atomic && updates.length > 1 ? ["--atomic"] : [],
    ...fromHook ? ["--no-verify"] : [],
    ...updates.map(({ name, from }) => `--force-with-lease=${name}:${from ?? ""}`),
    "--",
    remote.name,
    ...updates.map(({ name, to }) => `${to ?? ""}:${name}`),
  ], { env: OUR_PUSH });

  // With several push URLs a ref has a line for each, and any rejection counts.
  const lines = [...result.text.matchAll(/^(.)\t[^:\t]*:([^\t]+)\t(.*)$/gm)];
  const byRef = Map.groupBy(lines, ([, , name]) => name);
  return updates.map((update) => {
    const reported = byRef.get(update.name);
    if (!reported) throw gitFailure("push to", remote, result);
    const summary = reported.find(([, flag]) => flag === "!")?.[3];
    if (summary === undefined) return acceptance(update);
    if (summary.startsWith("[remote failure]")) throw gitFailure("push to", remote, result);
    return explained(rejection(update, /\((.*)\)$/.exec(summary)?.[1] ?? summary), result);
  });
}

/** A `pushurl` or `pushInsteadOf` may lead to another repository than the one that is read, which settles nothing. */
async function checkOnePlace(way: Way, results: readonly PushResult[]): Promise<void> {
  const { repo, remote, source } = way;
  const [pushUrl] = source === remote.name ? pushUrlsOf(repo.config, source) : [remote.url];
  const moved = results.filter(({ status, reason }) => status === "ok" || reason === "stale info")
    .map(({ update }) => update).filter(({ from, to }) => from !== to);
  if (pushUrl === remote.url || moved.length === 0) return;
  const listed = await (await survey(way, moved.map(({ name }) => name))).read();
  if (moved.some(({ name, from }) => (listed.get(name) ?? null) !== from)) return;
  throw failure(
    withoutCredentials(
      `${source} pushes to ${pushUrl}, which is not what it reads at ${remote.url}`,
    ),
    "give each of the two a remote of its own, and enable the one that is to keep the records",
  );
}

/** "Hook declined" says little; what the hook printed says why. */
function explained(result: PushResult, { stderr }: GitResult): PushResult {
  if (result.status !== "refused" || !result.reason.includes("declined")) return result;
  const printed = [...stderr.matchAll(/^remote: *(\S.*?) *$/gm)].map(([, line]) => line);
  return { ...result, reason: [result.reason, ...printed].join(": ") };
}

function gitFailure(action: string, remote: Remote, { stderr, code }: GitResult): WaymarkError {
  const said = stderr.split("\n\n", 1)[0].replace(/^(fatal|error): /gm, "") || `exit ${code}`;
  const name = displayName(remote);
  return failure(
    `git could not ${action} ${name}: ${withoutCredentials(said)}`,
    `check that \`git ls-remote ${name}\` works, then try again`,
  );
}
