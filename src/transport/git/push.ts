import { failure } from "../../errors.ts";
import type { RefUpdate } from "../../git/refs/store.ts";
import type { GitResult } from "../../git/stock.ts";
import { acceptance, rejection } from "../answers.ts";
import { MAX_REFS_PER_COMMAND } from "../limits.ts";
import { OUR_PUSH } from "../pre_push.ts";
import { pushUrlsOf } from "../remote.ts";
import type { PushOptions, PushResult } from "../transport.ts";
import { withoutCredentials } from "../url.ts";
import { survey } from "./list.ts";
import { gitFailure, type Way } from "./way.ts";

const PUSH = ["push", "--porcelain", "--no-follow-tags", "--no-recurse-submodules"];

/** A log's earlier blobs may have been redacted there, so no delta may be built on them. */
const WITHOUT_DELTAS = ["-c", "pack.window=0"];

/** `git push`, as many times as the length of a command line asks for. */
export async function push(
  way: Way,
  updates: readonly RefUpdate[],
  options: PushOptions,
): Promise<PushResult[]> {
  const size = options.atomic ? updates.length : MAX_REFS_PER_COMMAND;
  const results: PushResult[] = [];
  for (let start = 0; start < updates.length; start += size) {
    results.push(...await pushOnce(way, updates.slice(start, start + size), options));
  }
  await checkOnePlace(way, results);
  return results;
}

async function pushOnce(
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
