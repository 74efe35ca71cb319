import { openHub } from "../../src/hub/hub.ts";
import type { Sandbox } from "../../tests/support/sandbox.ts";
import type { Tally } from "./client.ts";

/** Everything that a run failed at, left out or lost. */
export async function findFaults(
  box: Sandbox,
  program: readonly string[],
  tally: Tally,
): Promise<string[]> {
  const faults = [...tally.errors];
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
  return faults;
}
