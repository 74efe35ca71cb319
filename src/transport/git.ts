/** The transport that is the user's own git, with their SSH, credentials, proxies and hooks. */
import { failure, type WaymarkError } from "../errors.ts";
import type { Oid } from "../git/hash.ts";
import type { Ref, RefUpdate } from "../git/refs/store.ts";
import type { Repository } from "../git/repository.ts";
import { type GitOptions, type GitResult, runGitAsync } from "../git/stock.ts";
import { Incoming } from "./incoming.ts";
import { MAX_REFS_PER_COMMAND } from "./limits.ts";
import { markOfBytes } from "./marks.ts";
import { receivePack } from "./packs.ts";
import { displayName, type Remote } from "./remote.ts";
import { acceptance, rejection } from "./report.ts";
import type { FetchOptions, PushOptions, PushResult, Survey, Transport } from "./transport.ts";
import { withoutCredentials } from "./url.ts";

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

/** Lets a `pre-push` hook tell Waymark's pushes from a person's. */
export const OUR_PUSH = { WAYMARK_PUSH: "1" };

/** A transport that runs the user's git. */
export function gitTransport(repo: Repository, remote: Remote): Transport {
  return {
    name: displayName(remote),
    listRefs: async (prefixes) => (await survey(repo, remote, prefixes)).read(),
    survey: (prefixes) => survey(repo, remote, prefixes),
    fetch: (wants, options = {}) => fetch(repo, remote, wants, options),
    async push(updates, options = {}) {
      const size = options.atomic ? updates.length : MAX_REFS_PER_COMMAND;
      const results: PushResult[] = [];
      for (let start = 0; start < updates.length; start += size) {
        results.push(...await push(repo, remote, updates.slice(start, start + size), options));
      }
      return results;
    },
  };
}

async function survey(
  repo: Repository,
  remote: Remote,
  prefixes: readonly string[],
): Promise<Survey> {
  // Patterns are matched by the client. Only this flag makes the remote send less.
  const narrowed = prefixes.every((prefix) => prefix.startsWith("refs/heads/")) ? ["--heads"] : [];
  const result = await run(repo, ["ls-remote", "--refs", ...narrowed, "--", remote.name]);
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
  repo: Repository,
  remote: Remote,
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
    remote.name,
  ];
  using incoming = into && new Incoming(repo);
  const attempt = (by: keyof Ref, settings: readonly string[] = []): Promise<GitResult> =>
    run(repo, [...settings, ...incoming ? AS_ONE_PACK : [], ...args], {
      input: wants.map((want) => want[by]).join("\n"),
      env: incoming?.env,
    });
  let result = await attempt("id");
  if (/unresolved delta|index-pack/.test(result.stderr)) {
    result = await attempt("id", WITHOUT_HAVES);
  }
  // Protocol v0 serves only the tips of the moment, and one may have moved on since it was listed.
  if (/unadvertised object|not our ref/.test(result.stderr)) result = await attempt("name");
  if (result.code !== 0) throw gitFailure("fetch from", remote, result);
  for (const pack of incoming?.packs() ?? []) {
    await receivePack(repo, Deno.openSync(pack).readable, into);
  }
}

async function push(
  repo: Repository,
  remote: Remote,
  updates: readonly RefUpdate[],
  { atomic, fromHook }: PushOptions,
): Promise<PushResult[]> {
  const isMirror = repo.config.boolean(`remote.${remote.name}.mirror`);
  const result = await run(repo, [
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

/** "Hook declined" says little; what the hook printed says why. */
function explained(result: PushResult, { stderr }: GitResult): PushResult {
  if (result.status !== "refused" || !result.reason.includes("declined")) return result;
  const printed = [...stderr.matchAll(/^remote: *(\S.*?) *$/gm)].map(([, line]) => line);
  return { ...result, reason: [result.reason, ...printed].join(": ") };
}

function run(repo: Repository, args: readonly string[], options?: GitOptions): Promise<GitResult> {
  // Git's answers are matched above, so they must not be translated.
  const env = { LANGUAGE: "en", ...options?.env };
  return runGitAsync(repo, args, { ...options, env, accept: "any" });
}

function gitFailure(action: string, remote: Remote, { stderr, code }: GitResult): WaymarkError {
  const said = stderr.split("\n\n", 1)[0].replace(/^(fatal|error): /gm, "") || `exit ${code}`;
  const name = displayName(remote);
  return failure(
    `git could not ${action} ${name}: ${withoutCredentials(said)}`,
    `check that \`git ls-remote ${name}\` works, then try again`,
  );
}
