import { deepEqual } from "node:assert/strict";
import { filesBelow } from "../../src/files.ts";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { seeded } from "../bench/suite.ts";
import { collect, wake } from "./scenarios/housekeeping.ts";
import { record, redactSession, sync, syncRedaction } from "./scenarios/hub.ts";
import { captureCommit, pushPoints, redactPoint, save } from "./scenarios/points.ts";
import { receivePush } from "./scenarios/server.ts";
import { type Scenario, World } from "./world.ts";

export const SCENARIOS: Readonly<Record<string, Scenario>> = {
  "save": save,
  "commit-capture": captureCommit,
  "point-push": pushPoints,
  "point-redact": redactPoint,
  "record": record,
  "sync": sync,
  "session-redact": redactSession,
  "sync-redact": syncRedaction,
  "server": receivePush,
  "gc": collect,
  "wake": wake,
};

export interface SoakOptions {
  readonly program: readonly string[];
  readonly kills: number;
  readonly seed: number;
  /** Called with the sandbox's folder when a round fails, before that is removed. */
  onFailure?(root: string): void;
}

/** The first part of a run is the runtime starting, where a kill would prove nothing. */
const EARLIEST = 0.45;
const GIT_LOCK = /(^|\/)(refs\/.*|packed-refs|config|HEAD)\.lock$/;

/**
 * Kills a scenario's work at seeded moments until that many kills have landed, and gives the number
 * of rounds. A moment is a share of the time that the work last took when it was left to finish.
 */
export async function soak(scenario: Scenario, options: SoakOptions): Promise<number> {
  using box = new Sandbox();
  const world = new World(box, options.program);
  const stage = await scenario(world);
  const random = seeded(options.seed);
  let duration: number | undefined;
  let round = 0;

  for (let kills = 0; kills < options.kills; round++) {
    const delay = duration && duration * (EARLIEST + (1.02 - EARLIEST) * random());
    try {
      const { start, recover } = await stage.prepare(round);
      const started = performance.now();
      const attempt = start();
      const timer = delay === undefined ? undefined : setTimeout(attempt.kill, delay);
      const outcome = await attempt.outcome.finally(() => clearTimeout(timer));
      if (outcome.killed) kills++;
      // The work grows with the repository, so the kills come later until one comes too late.
      duration = outcome.killed ? duration! * 1.03 : performance.now() - started;

      await checkSound(world, stage.repositories);
      await recover(outcome);
    } catch (cause) {
      options.onFailure?.(box.root);
      const when = delay === undefined ? "left to finish" : `killed after ${delay.toFixed(0)} ms`;
      throw new Error(`round ${round} of seed ${options.seed}, ${when}`, { cause });
    }
  }
  await checkSound(world, stage.repositories);
  return round;
}

async function checkSound(world: World, repositories: readonly string[]): Promise<void> {
  for (const repository of repositories) {
    world.box.git(repository, "fsck", "--strict", "--no-dangling");
    await world.ok(repository, "fsck");
    const locks = filesBelow(world.box.path(repository)).filter((path) => GIT_LOCK.test(path));
    deepEqual(locks, [], "a lock is left in stock git's way");
  }
}
