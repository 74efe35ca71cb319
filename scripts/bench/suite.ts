import type { Sandbox } from "../../tests/support/sandbox.ts";
import { decode, encode } from "../../src/bytes.ts";
import { route } from "../../src/cli/route.ts";

/** One line of the results: a measured amount beside another from the same run. */
export interface Row {
  readonly work: string;
  readonly beside: string;
  /** Ours, then the other's. `null` where a peer is not installed, which is shown as not run. */
  readonly amounts: readonly [number, number | null];
  /** Milliseconds unless given. */
  readonly unit?: string;
  /** Bounds on ours divided by the other's. A row with neither only keeps the work in view. */
  readonly atMost?: number;
  readonly atLeast?: number;
  readonly note?: string;
}

/** What a suite is given. */
export interface Bench {
  /** A scratch folder with its own git settings, removed after the suite. */
  readonly box: Sandbox;
  /** The built program, and an empty program built the same way. */
  readonly waymark: string;
  readonly floor: string;
  /** For generators, so that a run can be repeated or tried on new inputs. */
  readonly seed: number;
  /** Whether to shrink large inputs, to check that a suite works. Its figures then mean little. */
  readonly quick: boolean;
  /** Real inputs to use in place of generated ones. */
  readonly repository?: string;
  readonly transcript?: string;
  report(row: Row): void;
}

/** The default export of each file in `suites/`. */
export type Suite = (bench: Bench) => Promise<void>;

/** Something to time. `prepare` runs before each round, off the clock. */
export interface Timed {
  run(round: number): unknown;
  prepare?(round: number): unknown;
}

export interface Rounds {
  readonly rounds?: number;
  readonly warmUps?: number;
}

/** The name of each command that has been run on the clock. */
export const timedCommands: Set<string> = new Set();
let onTheClock = false;

/** The median milliseconds of each, taking turns so that all meet the same noise. */
export async function interleave(
  all: readonly Timed[],
  { rounds = 15, warmUps = 2 }: Rounds = {},
): Promise<number[]> {
  const times = all.map((): number[] => []);
  for (let round = 0; round < warmUps + rounds; round++) {
    for (const [index, timed] of all.entries()) {
      await timed.prepare?.(round);
      const start = performance.now();
      onTheClock = true;
      await timed.run(round);
      onTheClock = false;
      if (round >= warmUps) times[index].push(performance.now() - start);
    }
  }
  return times.map(median);
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export interface Invocation {
  readonly cwd?: string;
  readonly env?: Record<string, string>;
  readonly input?: string;
  /** The exit code that counts as having done the work; 0 unless given. */
  readonly code?: number;
}

/** Runs a whole process and gives its output. A wrong exit code throws: failures are quick. */
export async function execute(
  { box, waymark }: Bench,
  argv: readonly string[],
  { input, code = 0, ...options }: Invocation = {},
): Promise<string> {
  if (onTheClock && argv[0] === waymark) timedCommands.add(route(argv.slice(1)).name);
  const child = box.command(argv, { ...options, stdin: input ? "piped" : "null" }).spawn();
  const fed = input && ReadableStream.from([encode(input)]).pipeTo(child.stdin);
  const [output] = await Promise.all([child.output(), fed]);
  if (output.code === code) return decode(output.stdout).trim();
  throw new Error(`${argv.join(" ")} exited with ${output.code}\n${decode(output.stderr)}`);
}

export interface FloorOptions extends Invocation, Rounds, Pick<Timed, "prepare"> {
  readonly atMost?: number;
}

/** A row with a target is timed more often, so that noise does not decide it. */
export const TARGET_ROUNDS = 41;

/** Times a Waymark command beside the floor, and reports the row. */
export async function besideFloor(
  bench: Bench,
  work: string,
  args: readonly string[] | ((round: number) => readonly string[]),
  { atMost, prepare, rounds, warmUps, ...invocation }: FloorOptions = {},
): Promise<void> {
  const argsOf = typeof args === "function" ? args : () => args;
  const [ours, floor] = await interleave([
    { prepare, run: (round) => execute(bench, [bench.waymark, ...argsOf(round)], invocation) },
    { run: () => execute(bench, [bench.floor]) },
  ], { rounds: rounds ?? (bench.quick ? 3 : atMost && TARGET_ROUNDS), warmUps });
  bench.report({ work, beside: "floor", amounts: [ours, floor], atMost });
}

/** Numbers from 0 up to 1, the same for the same seed. */
export function seeded(seed: number): () => number {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}
