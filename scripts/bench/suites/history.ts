/** One large history: pushing it, cloning and fetching it, and looking after it. */
import * as fs from "node:fs";
import * as isomorphic from "isomorphic-git";
import { decode } from "../../../src/bytes.ts";
import { parsePackHeader } from "../../../src/git/pack/header.ts";
import { commandBody, gitRequest, pushBody } from "../../../tests/support/git_requests.ts";
import { generateHistory } from "../inputs/history.ts";
import { gitServer, replayPush, serverCpu, waymarkServer } from "../servers.ts";
import { type Bench, execute, interleave, median } from "../suite.ts";

const MEGABYTE = 1024 * 1024;

/** A history as git would push it. */
interface History {
  readonly source: string;
  readonly tip: string;
  readonly pack: Uint8Array;
  readonly label: string;
}

export default async function (bench: Bench): Promise<void> {
  const history = await prepare(bench);
  const push = pushBody([{ name: "refs/heads/main", from: null, to: history.tip }], history.pack);
  await firstPush(bench, history, push);

  await using ours = await waymarkServer(bench);
  await using gits = gitServer(bench);
  const urls = [await ours.create("served"), await gits.create("served")];
  await staysResponsive(bench, "a first push", ours.url, () => replayPush(urls[0], push));
  await replayPush(urls[1], push);
  await staysResponsive(
    bench,
    "a first clone",
    ours.url,
    () => fetchFrom(urls[0], [`want ${history.tip}`]),
  );

  await fetches(bench, history, urls, "`git http-backend`");
  bench.box.git("git/served", "repack", "-a", "-d", "--quiet", "--write-bitmap-index");
  await repeatedClone(bench, history, urls, "`git http-backend` with bitmaps");
  await upkeep(bench, "served", "it");

  const small = await generateHistory(bench.box, "small", 1000, bench.seed);
  for (const side of ["hub", "git"]) {
    bench.box.git(".", "clone", "--quiet", "--bare", "--no-local", small, `${side}/small`);
  }
  await upkeep(bench, "small", "a history of 1,000 objects");
}

async function prepare(bench: Bench): Promise<History> {
  const { box, quick, seed } = bench;
  const source = bench.repository ??
    await generateHistory(box, "source", quick ? 5000 : 100_000, seed);
  const tip = box.git(source, "rev-parse", "HEAD");
  const packObjects = [
    "git",
    "pack-objects",
    "--revs",
    "--delta-base-offset",
    "-q",
    box.path("history"),
  ];
  const name = await execute(bench, packObjects, { cwd: source, input: `${tip}\n` });
  Deno.renameSync(box.path(`history-${name}.pack`), box.path("history.pack"));
  const pack = Deno.readFileSync(box.path("history.pack"));
  const label = `${parsePackHeader(pack)} objects in ${(pack.length / MEGABYTE).toFixed(0)} MB`;
  return { source, tip, pack, label };
}

/** Each round has a server of its own, which has compiled and cached nothing yet. */
async function firstPush(
  bench: Bench,
  { label, tip }: History,
  push: Uint8Array<ArrayBuffer>,
): Promise<void> {
  const rounds = bench.quick ? 1 : 5;
  const times: number[][] = [[], []];
  const clones: number[][] = [[], []];
  const indexings: number[] = [];
  const peaks: number[] = [];
  const laterPeaks: number[] = [];
  for (let round = 0; round < rounds; round++) {
    await using ours = await waymarkServer(bench);
    await using gits = gitServer(bench);
    const urls: string[] = [];
    for (const [index, server] of [ours, gits].entries()) {
      const url = await server.create(`first-${round}`);
      times[index].push(await timed(() => replayPush(url, push)));
      urls.push(url);
    }
    peaks.push(ours.peakMegabytes());
    for (const [index, url] of urls.entries()) {
      clones[index].push(await timed(() => fetchFrom(url, [`want ${tip}`])));
    }
    laterPeaks.push(ours.peakMegabytes());
    const dir = bench.box.path();
    const index = { fs, dir, gitdir: dir, filepath: "history.pack" };
    indexings.push(await timed(() => isomorphic.indexPack(index)));
  }
  const [ours, gits] = times.map(median);
  const work = `First push of ${label}`;
  bench.report({ work, beside: "`git http-backend`", amounts: [ours, gits], atMost: 1 });
  bench.report({
    work: "The server's peak memory in that push",
    beside: "the limit",
    amounts: [Math.max(...peaks), 250],
    unit: "MB",
    atMost: 1,
  });

  bench.report({
    work,
    beside: "isomorphic-git's `indexPack` alone",
    amounts: [ours, median(indexings)],
    atMost: 1 / 5,
  });
  bench.report({
    work: "First clone of it",
    beside: "`git http-backend`",
    amounts: [median(clones[0]), median(clones[1])],
    note: `the server's peak memory: ${Math.max(...laterPeaks).toFixed(0)} MB`,
  });
}

/** The branch goes back, then gains a commit before each round, as a busy one does. */
async function fetches(
  bench: Bench,
  history: History,
  urls: string[],
  beside: string,
): Promise<void> {
  await repeatedClone(bench, history, urls, beside);
  const { box } = bench;
  const rounds = { rounds: 5, warmUps: 1 };
  const tips = box.git(history.source, "rev-list", "--first-parent", "--reverse", "-7", history.tip)
    .split("\n");
  const requests: Record<string, (round: number) => string[]> = {
    "Clone after each new commit": () => [],
    "Shallow clone after each new commit": () => ["deepen 1"],
    "Fetch of one commit": (round) => [`have ${tips[round]}`, "thin-pack"],
  };
  for (const [work, argsOf] of Object.entries(requests)) {
    const [ours, gits] = await interleave(
      ["hub/served", "git/served"].map((path, index) => ({
        prepare: (round) => box.git(path, "update-ref", "refs/heads/main", tips[round + 1]),
        run: (round) => fetchFrom(urls[index], [`want ${tips[round + 1]}`, ...argsOf(round)]),
      })),
      rounds,
    );
    bench.report({ work, beside, amounts: [ours, gits] });
  }
}

async function repeatedClone(
  bench: Bench,
  { tip }: History,
  urls: string[],
  beside: string,
): Promise<void> {
  const rounds = 10;
  const clone = (url: string): Promise<number> => fetchFrom(url, [`want ${tip}`]);
  const sizes: number[] = [];
  const cpus: number[] = [];
  for (const url of urls) {
    sizes.push(await clone(url) / MEGABYTE);
    const total = await serverCpu(async () => {
      for (let round = 0; round < rounds; round++) await clone(url);
    });
    cpus.push(total / rounds);
  }
  bench.report({
    work: "Repeated clone, server CPU",
    beside,
    amounts: [cpus[0], cpus[1]],
    atMost: 0.5,
  });
  bench.report({
    work: "Its pack",
    beside,
    amounts: [sizes[0], sizes[1]],
    unit: "MB",
    atMost: 1.1,
  });
}

/** How long another request can be kept waiting by large work, beside that work's own time. */
async function staysResponsive(
  bench: Bench,
  what: string,
  server: string,
  work: () => Promise<unknown>,
): Promise<void> {
  let isRunning = true;
  const whole = timed(work).finally(() => isRunning = false);
  let longest = 0;
  while (isRunning) {
    longest = Math.max(longest, await timed(async () => (await fetch(`${server}/health`)).bytes()));
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  const amounts = [longest, await whole] as const;
  bench.report({
    work: `Longest wait for another request during ${what}`,
    beside: "all of it",
    amounts,
  });
}

async function upkeep(bench: Bench, name: string, what: string): Promise<void> {
  for (const command of ["fsck", "gc"]) {
    const [ours, gits] = await interleave([
      { run: () => execute(bench, [bench.waymark, command], { cwd: `hub/${name}` }) },
      { run: () => execute(bench, ["git", command], { cwd: `git/${name}` }) },
    ], { rounds: bench.quick ? 1 : 3, warmUps: 0 });
    bench.report({
      work: `\`${command}\` of ${what}`,
      beside: `\`git ${command}\``,
      amounts: [ours, gits],
    });
  }
}

/** The size of the answer to a fetch. */
async function fetchFrom(url: string, args: readonly string[]): Promise<number> {
  const body = commandBody("fetch", [...args, "ofs-delta", "no-progress", "done"]);
  const answer = await (await gitRequest(url, "git-upload-pack", body)).bytes();
  if (decode(answer.subarray(-4)) !== "0000") {
    throw new Error(`no pack: ${decode(answer.subarray(-300))}`);
  }
  return answer.length;
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
