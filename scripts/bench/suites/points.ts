import { remove } from "../../../src/files.ts";
import { turn } from "../../../tests/support/transcripts.ts";
import { exchanges, generatePoints, generateTranscript } from "../inputs/points.ts";
import { type Bench, besideFloor, execute, interleave } from "../suite.ts";

const MB = 1_000_000;

export default async function (bench: Bench): Promise<void> {
  await saving(bench, 1);
  await saving(bench, bench.quick ? 30 : 700);
  await committing(bench);
  await reading(bench, 10);
  await reading(bench, bench.quick ? 300 : 10_000);
}

async function saving(bench: Bench, megabytes: number): Promise<void> {
  const { box, seed } = bench;
  const path = box.path("transcript.jsonl");
  const isLarge = megabytes > 1;
  if (isLarge && bench.transcript) Deno.copyFileSync(bench.transcript, path);
  else generateTranscript(path, megabytes * MB, seed);
  const size = `${Math.round(Deno.statSync(path).size / MB)} MB`;
  const save = ["point", "save", "--session", path];
  const cwd = "saving";
  const startOver = (name: string): void => {
    remove(box.path(name));
    box.init(name);
    box.commit(name, "Start", { "README.md": "A project\n" });
  };

  let peak = 0;
  const [git, ours] = await interleave([
    {
      prepare: () => startOver("peer"),
      // Waymark syncs its objects to disk, so git is asked to as well.
      run: () =>
        execute(bench, ["git", "-c", "core.fsync=loose-object", "hash-object", "-w", path], {
          cwd: "peer",
        }),
    },
    {
      prepare: () => startOver(cwd),
      run: async () => peak = Math.max(peak, await peakMemory(bench, cwd, save)),
    },
  ], { rounds: 3, warmUps: 0 });
  if (isLarge) {
    const work = `First import of a ${size} transcript`;
    bench.report({ work, beside: "`git hash-object -w`", amounts: [ours, git], atMost: 1.5 });
    if (peak) bench.report({ work, beside: "200 MB", amounts: [peak, 200], unit: "MB", atMost: 1 });
  }

  const next = exchanges(seed + 1);
  const prepare = (round: number): void =>
    Deno.writeTextFileSync(path, turn("claude", 1e9 + round, next()), { append: true });
  const work = `\`point save\` of one new turn, ${size} transcript`;
  await besideFloor(bench, work, save, { cwd, prepare, atMost: 3 });
  for (const name of [path, cwd, "peer"]) remove(box.path(name));
}

/** Runs Waymark, and gives the most megabytes that it held, or 0 where there is no `/proc`. */
async function peakMemory(bench: Bench, cwd: string, args: string[]): Promise<number> {
  const child = bench.box.command([bench.waymark, ...args], { cwd }).spawn();
  let peak = 0;
  const timer = setInterval(async () => {
    const status = await Deno.readTextFile(`/proc/${child.pid}/status`).catch(() => "");
    peak = Math.max(peak, Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0) * 1024 / MB);
  }, 50);
  const { success } = await child.output().finally(() => clearInterval(timer));
  if (!success) throw new Error(`waymark ${args.join(" ")} failed`);
  return peak;
}

async function committing(bench: Bench): Promise<void> {
  const { box } = bench;
  const cwd = box.init("committing");
  box.commit(cwd, "Start", { "README.md": "A project\n" });
  const path = box.write("short.jsonl", "");
  const prepareCommit = ["point", "_prepare-commit", "--session", path];
  let turns = 0;
  const say = (): void => Deno.writeTextFileSync(path, turn("claude", ++turns), { append: true });
  await besideFloor(bench, "`point _prepare-commit`", prepareCommit, { cwd, prepare: say });
  await besideFloor(bench, "`point _post-commit`", ["point", "_post-commit"], {
    cwd,
    async prepare() {
      say();
      await execute(bench, [bench.waymark, ...prepareCommit], { cwd });
      box.commit(cwd, "Change");
    },
  });
}

async function reading(bench: Bench, count: number): Promise<void> {
  const { box } = bench;
  const { path: cwd, points } = generatePoints(box, `points-${count}`, count, bench.seed);
  box.git(cwd, "remote", "add", "origin", box.init(`remote-${count}.git`, "--bare"));
  const row = (label: string, args: string[], options: object = {}): Promise<void> => {
    const work = `\`point ${label}\` at ${count} Points`;
    return besideFloor(bench, work, ["point", ...args], { cwd, ...options });
  };
  await row("resume", ["resume"], { atMost: 4 });
  await row("log", ["log"], { atMost: 4 });
  await row("log -n 20", ["log", "-n", "20"]);
  await row("show", ["show", points[count >> 1].slice(0, 10)]);
  await row("status", ["status"]);
  await row("branch", ["branch"]);
  const few = { rounds: 3, warmUps: 1 };
  await row("search (no match)", ["search", "no such words"], few);
  await row("push (nothing new)", ["push", "--with-code"], few);
  await row("fetch (nothing new)", ["fetch"], few);
  const prepare = (): void => remove(`${cwd}/.git/waymark`);
  await row("log (no index)", ["log", "-n", "1"], { ...few, prepare });
}
