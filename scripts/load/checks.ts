import { listFolder, readText } from "../../src/files.ts";
import { openHub } from "../../src/hub/hub.ts";
import type { Sandbox } from "../../tests/support/sandbox.ts";
import { median } from "../bench/suite.ts";
import type { Tally } from "./client.ts";

/** How much more the last third of a run may use than the middle one. The first is warming up. */
const MAX_GROWTH = 1.25;

/** A shorter run is still warming up at its end, so its growth says nothing. */
const MIN_JUDGED_MS = 120_000;

const ERRORS_SHOWN = 10;

/** What the server's process holds at one moment. */
export interface Use {
  readonly at: number;
  readonly megabytes: number;
  readonly files: number;
}

const MEASURES = { megabytes: "memory in MB", files: "open files" } as const;

/** Reads Linux's account of a process. */
export function useOf(pid: number): Use {
  const kilobytes = /^VmRSS:\s*(\d+)/m.exec(readText(`/proc/${pid}/status`) ?? "")?.[1];
  if (!kilobytes) throw new Error("the server is gone, or this system has no /proc");
  return {
    at: performance.now(),
    megabytes: Math.round(Number(kilobytes) / 1024),
    files: listFolder(`/proc/${pid}/fd`).length,
  };
}

/** The server's use in each third of the run. */
export function describeUse(uses: readonly Use[]): string {
  const lines = Object.entries(MEASURES).map(([measure, title]) =>
    `  server's ${title}, by third of the run: ${thirds(uses, measure as keyof Use).join(", ")}`
  );
  if (isShort(uses)) lines.push("  the run was too short to judge their growth");
  return lines.join("\n");
}

/** Everything that a run got wrong. */
export async function findFaults(
  box: Sandbox,
  program: readonly string[],
  tally: Tally,
  uses: readonly Use[],
): Promise<string[]> {
  const faults = tally.errors.slice(0, ERRORS_SHOWN);
  if (tally.errors.length > ERRORS_SHOWN) faults.push(`${tally.errors.length} errors in all`);
  for (const needed of ["pushes", "fetches", "claims won", "claims lost", "waymark gc", "git gc"]) {
    if (!tally.done.has(needed)) faults.push(`the run had no ${needed}`);
  }

  const repo = box.open("repos/project");
  for (const [branch, id] of tally.branches) {
    if (repo.refs.get(branch) !== id) faults.push(`${branch} is not at the acknowledged ${id}`);
  }
  using hub = openHub(repo, box.context("."));
  for (const [id, told] of tally.winners) {
    const task = await hub.task(id);
    const winners = new Set(told);
    if (!task?.exists) faults.push(`the acknowledged task ${id} is lost`);
    else if (winners.size > 1) faults.push(`task ${id} had ${winners.size} winners`);
    else if (task.claim?.by !== told.at(0)) faults.push(`task ${id} is not held by its winner`);
  }

  for (const argv of [["git", "fsck", "--strict"], [...program, "fsck"]]) {
    const { code, stdout, stderr } = await box.run(argv, { cwd: "repos/project" });
    if (code !== 0) faults.push(`${argv.join(" ")} failed:\n${stdout}${stderr}`);
  }
  for (const [measure, title] of isShort(uses) ? [] : Object.entries(MEASURES)) {
    const [, middle, last] = thirds(uses, measure as keyof Use);
    if (last > middle * MAX_GROWTH) {
      faults.push(`the server's ${title} grew from ${middle} to ${last}`);
    }
  }
  return faults;
}

function isShort(uses: readonly Use[]): boolean {
  return uses.length < 3 || uses.at(-1)!.at - uses[0].at < MIN_JUDGED_MS;
}

function thirds(uses: readonly Use[], measure: keyof Use): number[] {
  const size = uses.length / 3;
  return [0, 1, 2].map((third) =>
    median(uses.slice(third * size, (third + 1) * size).map((use) => use[measure]))
  );
}
