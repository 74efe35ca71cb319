import type { PackFile } from "../../git/pack/pack_file.ts";
import { lockPacks } from "../../git/pack/pack_folder.ts";
import type { Ref } from "../../git/refs/store.ts";
import type { Repository } from "../../git/repository.ts";
import type { GitResult } from "../../git/stock.ts";
import { MAX_REFS_PER_COMMAND } from "../limits.ts";
import { type FetchOptions, LOGS } from "../transport.ts";
import { isHttp } from "../url.ts";
import { Incoming } from "./incoming.ts";
import { gitFailure, type Way } from "./way.ts";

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

/** A log's earlier blobs may have been redacted here, so the remote must build no delta on them. */
const WITHOUT_HAVES = ["-c", "fetch.negotiationAlgorithm=noop"];

/** How git says that the sender gave up, as it does when a blob to build deltas on was erased. */
const SENDER_FAILED = /corruption on the remote side|pack-objects died/;

/** This asks for no such deltas, which is enough where the erased record is here already. */
const FETCH_PACK = ["fetch-pack", "--quiet", "--no-progress", "--keep", "--stdin"];

/** Has the sender leave out what it has erased. That takes an account with a shell. */
const LENIENT_SENDER =
  `git -c 'uploadpack.packObjectsHook=f() { "$@" --missing=allow-promisor; }; f' upload-pack`;

/** `git fetch`, tried again in another way after each failure that has one. */
export async function fetch(
  { repo, remote, source, run }: Way,
  wants: readonly Ref[],
  { haves = [], complete, into }: FetchOptions,
): Promise<void> {
  if (wants.length === 0) return;
  const tips = haves.length <= MAX_REFS_PER_COMMAND ? haves : [];
  // Git would fetch nothing for logs whose tips are here, though their blobs may have been erased.
  const seemsHere = wants.every(({ name, id }) => name.startsWith(LOGS) && repo.objects.has(id));
  const args = [
    ...FETCH,
    ...seemsHere ? ["--refetch"] : [],
    ...tips.map((id) => `--negotiation-tip=${id}`),
    ...complete && repo.shallow().size > 0 ? [WHOLE_HISTORY] : [],
    "--",
    source,
  ];
  const before = new Set(repo.database.packs());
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
    for (const flags of [[], [`--upload-pack=${LENIENT_SENDER}`]]) {
      if (result.code === 0) break;
      const retried = await attempt("name", [...FETCH_PACK, ...flags, remote.url]);
      if (retried.code === 0) result = retried;
    }
  }
  // Of a pack in quarantine, it is the caller who judges what may be absent.
  const isHoled = incoming?.packs().length && /did not send all necessary/.test(result.stderr);
  if (result.code !== 0 && !isHoled) throw gitFailure("fetch from", remote, result);
  for (const pack of incoming?.packs() ?? []) {
    const { receivePack } = await import("../packs.ts");
    await receivePack(repo, Deno.openSync(pack).readable, into);
  }
  const isFetched = (pack: PackFile): boolean =>
    !before.has(pack) && wants.some(({ id }) => pack.has(id));
  if (!incoming && repo.database.packs().some(isFetched)) await reinstall(repo, isFetched);
}

/**
 * Git moved no ref, and has stopped keeping what it fetched, so a `git repack` may have listed that
 * for removal already. Installed afresh, it is as safe as any new pack of ours.
 */
async function reinstall(repo: Repository, isFetched: (pack: PackFile) => boolean): Promise<void> {
  const { replacePack } = await import("../../git/upkeep/merge.ts");
  using locked = await lockPacks(repo, "copying");
  for (const pack of locked.packs.filter(isFetched)) {
    await replacePack(repo, pack, pack.list());
  }
}
