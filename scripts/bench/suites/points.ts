import { remove } from "../../../src/files.ts";
import { turn } from "../../../tests/support/transcripts.ts";
import { exchanges, generatePoints, generateTranscript } from "../inputs/points.ts";
import { type Bench, besideFloor, execute, type FloorOptions, interleave } from "../suite.ts";

const MB = 1_000_000;
const FEW = { rounds: 3, warmUps: 1 };

/** Times a `point` command in one clone. */
type Row = (
  label: string,
  args: string[] | ((round: number) => string[]),
  options?: FloorOptions,
) => Promise<void>;

export default async function (bench: Bench): Promise<void> {
  await saving(bench, 1);
  await saving(bench, bench.quick ? 30 : 700);
  for (const count of [10, bench.quick ? 300 : 10_000]) {
    const { path: cwd, points } = generatePoints(bench.box, `points-${count}`, count, bench.seed);
    const row: Row = (label, args, options) =>
      besideFloor(bench, `\`point ${label}\` at ${count} Points`, (round) => {
        return ["point", ...typeof args === "function" ? args(round) : args];
      }, { cwd, ...options });
    bench.box.git(cwd, "remote", "add", "origin", bench.box.init(`remote-${count}.git`, "--bare"));
    await reading(row, cwd, points);
    await writing(bench, row, cwd, points);
  }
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

async function reading(row: Row, cwd: string, points: readonly string[]): Promise<void> {
  await row("resume", ["resume"], { atMost: 4 });
  await row("log", ["log"], { atMost: 4 });
  await row("log -n 20", ["log", "-n", "20"]);
  await row("log --all --graph", ["log", "--all", "--graph"], FEW);
  await row("resume --format jsonl", ["resume", "--format", "jsonl"], FEW);
  await row("resume --into", ["resume", "--into", "codex"], FEW);
  await row("show", ["show", points[points.length >> 1].slice(0, 10)]);
  await row("status", ["status"]);
  await row("branch", ["branch"]);
  await row("hooks status", ["hooks", "status"], FEW);
  const search = ["search", "no such words"];
  await row("search (no match, the first one)", search, { rounds: 1, warmUps: 0 });
  await row("search (no match)", search, FEW);
  await row("push (nothing new)", ["push", "--with-code"], FEW);
  await row("fetch (nothing new)", ["fetch"], FEW);
  const prepare = (): void => remove(`${cwd}/.git/waymark`);
  await row("log (no index)", ["log", "-n", "1"], { ...FEW, prepare });
}

async function writing(
  bench: Bench,
  row: Row,
  cwd: string,
  points: readonly string[],
): Promise<void> {
  const { box } = bench;
  const path = box.write(`${cwd}.jsonl`, "");
  const point = (...args: string[]): Promise<string> =>
    execute(bench, [bench.waymark, "point", ...args], { cwd });
  let turns = 0;
  const say = (): void => Deno.writeTextFileSync(path, turn("claude", ++turns), { append: true });
  const afterTurn = (...args: string[]) => (): Promise<string> => {
    say();
    return point(...args);
  };
  const save = ["save", "--session", path];
  const prepareCommit = ["_prepare-commit", "--session", path];

  await row("save", save, { prepare: say });
  await row("_prepare-commit", prepareCommit, { prepare: say });
  await row("_cancel-commit", ["_cancel-commit"], { ...FEW, prepare: afterTurn(...prepareCommit) });
  await row("_post-commit", ["_post-commit"], {
    async prepare() {
      await afterTurn(...prepareCommit)();
      box.commit(cwd, "Change");
    },
  });
  await row("push (one new)", ["push"], { ...FEW, prepare: afterTurn(...save) });
  await row("branch NAME", (round) => ["branch", `new-${round}`], FEW);
  await row("switch", (round) => ["switch", round % 2 ? "master" : "new-0"], FEW);
  const aside = afterTurn(...save, "--branch", "aside", "--parent", points[0]);
  const diverge = async (): Promise<unknown> => [await aside(), await afterTurn(...save)()];
  await row("merge", ["merge", "aside"], { ...FEW, prepare: diverge });
  await row("redact (the newest)", (round) => ["redact", "master", "--text", `leak-${round}`], {
    ...FEW,
    prepare: (round) => afterTurn(...save, "--title", `Use leak-${round}`)(),
  });
  await row("hooks install", ["hooks", "install"], FEW);
  const install = (): Promise<string> => point("hooks", "install");
  await row("hooks uninstall", ["hooks", "uninstall"], { ...FEW, prepare: install });
}
