import { connectMcp } from "../../../tests/support/mcp.ts";
import { generateClone, generateSignedHistory } from "../inputs/provenance.ts";
import { type Bench, besideFloor, execute, interleave } from "../suite.ts";

type Clone = Awaited<ReturnType<typeof generateClone>>;

export default async function (bench: Bench): Promise<void> {
  for (const size of [10, bench.quick ? 300 : 10_000]) {
    const cwd = `clone-${size}`;
    const clone = await generateClone(bench.box, cwd, size, bench.seed);
    await asking(bench, cwd, size, clone);
    await calling(bench, cwd, size, clone);
  }
  for (const count of [10, bench.quick ? 50 : 1000]) await verifying(bench, count);
}

async function asking(bench: Bench, cwd: string, size: number, { commits }: Clone): Promise<void> {
  const { box } = bench;
  box.git(cwd, "commit", "--quiet", "--amend", "--message", "Reworded");
  const amended = box.git(cwd, "rev-parse", "HEAD");
  const persons = box.commit(cwd, "By hand", { "notes.txt": "A line that no agent has written\n" });
  box.git(cwd, "reset", "--quiet", "--hard", commits.at(-1)!);

  const targets = {
    "a commit": commits[size >> 1],
    "a line": "notes.txt:1",
    "an amended commit": amended,
    "a person's commit": persons,
  };
  for (const [what, target] of Object.entries(targets)) {
    const work = `\`why\` of ${what}, ${size} Points, sessions and tasks`;
    await besideFloor(bench, work, ["why", target], { cwd, atMost: 4 });
  }
}

/** Each call to a server that is running, beside starting an empty program. */
async function calling(
  bench: Bench,
  cwd: string,
  size: number,
  { keys, ids }: Clone,
): Promise<void> {
  const options = { cwd, key: keys.claude.path, program: [bench.waymark] };
  const rounds = { rounds: bench.quick ? 3 : 9 };
  async function report(work: string, run: (round: number) => Promise<unknown>): Promise<void> {
    const [ours, floor] = await interleave(
      [{ run }, { run: () => execute(bench, [bench.floor]) }],
      rounds,
    );
    bench.report({
      work: `${work}, ${size} of each record`,
      beside: "floor",
      amounts: [ours, floor],
    });
  }

  await report(
    "Start and stop `mcp`",
    async () => (await connectMcp(bench.box, options)).client.close(),
  );
  await using mcp = await connectMcp(bench.box, options);
  const calls: [string, (round: number) => object][] = [
    ["whoami", () => ({})],
    ["resume", () => ({})],
    ["search", () => ({ text: "retry" })],
    ["why", () => ({ target: "HEAD" })],
    ["memory", () => ({})],
    ["remember", (round) => ({ kind: "gotcha", text: `Lesson ${round}` })],
    ["tasks", () => ({})],
    ["task_action", (round) => ({ action: "open", title: `Task ${round}` })],
    ["decisions", () => ({})],
    ["ask_decision", (round) => ({ question: `Question ${round}?` })],
    ["pull_requests", () => ({})],
    ["pull_request_action", () => ({ action: "comment", pull: ids.pr[0], body: "A remark" })],
    ["sync", () => ({})],
  ];
  for (const [name, input] of calls) {
    if (name === "sync") {
      bench.box.git(cwd, "remote", "add", "origin", bench.box.path(`${cwd}.git`));
      await execute(bench, [bench.waymark, "hub", "enable", "--yes"], { cwd });
    }
    await report(`MCP \`${name}\``, async (round) => {
      const { text, isError } = await mcp.call(name, input(round));
      if (isError) throw new Error(`${name}: ${text}`);
    });
  }
}

/** Git checks only the signatures, and starts `ssh-keygen` twice for each. */
async function verifying(bench: Bench, count: number): Promise<void> {
  const cwd = `signed-${count}`;
  const { repoId } = await generateSignedHistory(bench.box, cwd, count);
  const [ours, git] = await interleave([
    { run: () => execute(bench, [bench.waymark, "verify", "main", "--repo-id", repoId], { cwd }) },
    { run: () => execute(bench, ["git", "log", "--format=%G?", "main"], { cwd }) },
  ], { rounds: 3, warmUps: 1 });
  const beside = "`git log --format=%G?`";
  bench.report({
    work: `\`verify\` of ${count} commits`,
    beside,
    amounts: [ours, git],
    atMost: 0.5,
  });
}
