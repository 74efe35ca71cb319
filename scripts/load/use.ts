/** What the server holds as the load goes on, and whether that is flat. */
import { listFolder, readText } from "../../src/files.ts";
import { median } from "../bench/suite.ts";

/** Until then code is being compiled and caches are filling, and nothing is judged. */
const WARM_UP_MS = 60_000;

/** How much more the last third of the rest may use than its first. */
const MAX_GROWTH = 1.1;

/** With less than this after the warm-up, growth is lost in the noise. */
const MIN_JUDGED_MS = 90_000;

/** What the server's process holds at one moment. */
export interface Use {
  readonly at: number;
  readonly megabytes: number;
  readonly files: number;
}

const MEASURES = [["megabytes", "memory in MB"], ["files", "open files"]] as const;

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

/** A line on each measure, and a fault for each that grew. */
export function judgeUse(uses: readonly Use[]): { lines: string[]; faults: string[] } {
  const warm = uses.filter(({ at }) => at - uses[0].at >= WARM_UP_MS);
  const isJudged = warm.length >= 3 && warm.at(-1)!.at - warm[0].at >= MIN_JUDGED_MS;
  const lines: string[] = [];
  const faults: string[] = [];
  for (const [measure, title] of MEASURES) {
    const peak = uses.reduce((most, use) => Math.max(most, use[measure]), 0);
    lines.push(`server's ${title}, at most: ${peak}`);
    if (!isJudged) continue;
    const [first, middle, last] = thirds(warm.map((use) => use[measure]));
    lines.push(`server's ${title}, by third after the first minute: ${first}, ${middle}, ${last}`);
    if (last > first * MAX_GROWTH) {
      faults.push(`the server's ${title} grew from ${first} to ${last}`);
    }
  }
  if (!isJudged) lines.push("the run was too short to judge their growth");
  return { lines, faults };
}

function thirds(values: readonly number[]): number[] {
  const size = values.length / 3;
  return [0, 1, 2].map((third) => median(values.slice(third * size, (third + 1) * size)));
}
