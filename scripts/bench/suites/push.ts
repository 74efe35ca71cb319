/** Many agents pushing small changes, and a protected branch among many pull requests. */
import { compareNames } from "../../../src/git/order.ts";
import { pushBody } from "../../../tests/support/git_requests.ts";
import { HubWriter, keyOf } from "../../../tests/support/hub.ts";
import { commitOf, type Made, made, packOf, treeOf } from "../../../tests/support/packs.ts";
import { startGitea } from "../../../tests/support/remotes.ts";
import { credentialFor, withCredential } from "../../../tests/support/server.ts";
import { tools } from "../../../tests/support/tools.ts";
import { codeLines } from "../inputs/history.ts";
import { generateHub } from "../inputs/hub.ts";
import { gitServer, replayPush, serverCpu, waymarkServer } from "../servers.ts";
import { type Bench, execute, interleave, seeded, type Timed } from "../suite.ts";

const FILE_BYTES = 2048;
const FILES = 30;

type Body = Uint8Array<ArrayBuffer>;

export default async function (bench: Bench): Promise<void> {
  await pushRates(bench);
  await protectedBranch(bench);
}

/** The branches of earlier rounds stay, on every server alike, as they would in use. */
async function pushRates(bench: Bench): Promise<void> {
  await using ours = await waymarkServer(bench);
  await using gits = gitServer(bench);
  await using gitea = tools.gitea ? await startGitea(bench.box) : undefined;
  const urls = [await ours.create("busy"), await gits.create("busy"), gitea?.url];
  const random = seeded(bench.seed);
  const [seconds, total] = bench.quick ? [0.5, 512] : [4, 4096];

  const warmUp = pushesOf("refs/heads/main", 200, random);
  for (const url of urls) if (url) await rateOf(url, [warmUp], 1);
  for (const agents of [1, 8, 32, 128]) {
    const queues = Array.from(
      { length: agents },
      (_, agent) => pushesOf(`refs/heads/agents-${agents}/${agent}`, total / agents, random),
    );
    const results = [];
    for (const url of urls) results.push(url ? await rateOf(url, queues, seconds) : undefined);
    for (const [index, beside] of ["`git http-backend`", "Gitea"].entries()) {
      const [mine, theirs] = [results[0]!, results[index + 1]];
      bench.report({
        work: `Pushes a second, ${agents} agent(s)`,
        beside,
        amounts: [mine.rate, theirs?.rate ?? null],
        unit: "/s",
        atLeast: 2,
        note: `server CPU a push: ${mine.cpu.toFixed(1)} ms beside ${
          theirs?.cpu.toFixed(1) ?? "-"
        }`,
      });
    }
  }
}

/** One agent's pushes, each of a commit that rewrites 1 to 10 files. */
function pushesOf(name: string, count: number, random: () => number): Body[] {
  const files = new Map<string, Made>();
  let from: string | null = null;
  return Array.from({ length: count }, () => {
    const changed = new Map<string, Made>();
    for (const size = 1 + Math.floor(random() * 10); changed.size < size;) {
      const content = codeLines(random, 80).join("\n").slice(0, FILE_BYTES);
      changed.set(`file${Math.floor(random() * FILES)}.ts`, made("blob", content));
    }
    for (const [file, blob] of changed) files.set(file, blob);
    const entries = [...files].sort(([a], [b]) => compareNames(a, b));
    const tree = treeOf(...entries.map(([file, { id }]) => [`100644 ${file}`, id] as const));
    const commit = commitOf(tree.id, ...from ? [from] : []);
    const body = pushBody(
      [{ name, from, to: commit.id }],
      packOf(commit, tree, ...changed.values()),
    );
    from = commit.id;
    return body;
  });
}

/** Each agent pushes as fast as it is answered, until the time is up or it has nothing left. */
async function rateOf(
  url: string,
  queues: Body[][],
  seconds: number,
): Promise<{ rate: number; cpu: number }> {
  let pushes = 0;
  const start = performance.now();
  const cpu = await serverCpu(() =>
    Promise.all(queues.map(async (queue) => {
      for (const body of queue) {
        if (performance.now() > start + 1000 * seconds) return;
        await replayPush(url, body);
        pushes++;
      }
    }))
  );
  return { rate: 1000 * pushes / (performance.now() - start), cpu: cpu / pushes };
}

async function protectedBranch(bench: Bench): Promise<void> {
  await using server = await waymarkServer(bench);
  const sizes = [bench.quick ? 300 : 10_000, 10];
  const merges = [];
  for (const pulls of sizes) merges.push(await approvedPushes(bench, server.url, pulls));
  const [many, few] = await interleave(merges, { rounds: 41, warmUps: 10 });
  bench.report({
    work: `Push to a protected branch with ${sizes[0]} pull requests on record`,
    beside: "the same with 10",
    amounts: [many, few],
    atMost: 1.5,
  });
}

/** Before each round a pull request is opened and approved; the round pushes its head to `main`. */
async function approvedPushes(bench: Bench, server: string, pulls: number): Promise<Timed> {
  const { box, waymark, seed } = bench;
  const name = `hub/pulls-${pulls}`;
  const { keys } = await generateHub(box, name, { pulls, seed });
  const rules = ["--protect", "main", "--approvals", "1", "--key", keys.operator.path];
  await execute(bench, [waymark, "hub", "policy", "set", ...rules], { cwd: name });
  const writer = await HubWriter.open(box, name);
  const credential = await credentialFor(writer.hub, await keyOf("reviewer"), ["hub.merge"]);
  const url = withCredential(`${server}/pulls-${pulls}`, credential);
  let body: Body;
  return {
    async prepare(round) {
      const from = writer.repo.refs.get("refs/heads/main")!;
      const blob = made("blob", `round ${round}\n`);
      const tree = treeOf(["100644 README.md", blob.id]);
      const commit = commitOf(tree.id, from);
      const ref = writer.newRef("pr");
      const head = commit.id;
      const pull = { title: "Change", description: "", base: "refs/heads/main", head };
      await writer.write(ref, "claude", { type: "pr.opened", ...pull });
      await writer.write(ref, "reviewer", {
        type: "review.submitted",
        head,
        decision: "approve",
        body: "",
      });
      body = pushBody([{ name: "refs/heads/main", from, to: head }], packOf(commit, tree, blob));
    },
    run: () => replayPush(url, body),
  };
}
