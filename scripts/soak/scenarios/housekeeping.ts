import { deepEqual, equal } from "node:assert/strict";
import { readText } from "../../../src/files.ts";
import type { Scenario } from "../world.ts";
import { withIdentity } from "./hub.ts";
import { filesOf } from "./server.ts";

const OPENED = { type: "task.opened", title: "Work" } as const;

export const collect: Scenario = async (world) => {
  const { box } = world;
  box.init("project.git", "--bare");
  box.init("work");
  const writer = await withIdentity(world, "project.git");
  const refs = (): string => box.git("project.git", "for-each-ref");
  return {
    repositories: ["project.git"],
    async prepare(round) {
      box.commit("work", `Round ${round}`, filesOf(round, round % 2 ? 20 : 150));
      box.git(
        "work",
        "push",
        "--quiet",
        "../project.git",
        "main",
        `main:refs/heads/round-${round}`,
      );
      await writer.write(writer.newRef("task"), "operator", OPENED);
      const before = refs();
      return {
        start: () => world.start("project.git", "gc"),
        async recover() {
          equal(refs(), before);
          await world.ok("project.git", "gc");
          equal(refs(), before);
        },
      };
    },
  };
};

/** An event may wake its program twice, but never not at all. */
export const wake: Scenario = async (world) => {
  const { box } = world;
  box.init("project.git", "--bare");
  const writer = await withIdentity(world, "project.git");
  const run = ["sh", "-c", 'echo "$CHR33S_GIT_COMMIT" >> woken'];
  box.write(
    "project.git/wake.json",
    JSON.stringify({ rules: [{ ref: "refs/hub/*", run, cwd: box.root }] }),
  );
  const events: string[] = [];
  return {
    repositories: ["project.git"],
    async prepare() {
      for (let count = 0; count < 8; count++) {
        events.push(await writer.write(writer.newRef("task"), "operator", OPENED));
      }
      return {
        start: () => world.start("project.git", "wake"),
        async recover({ killed }) {
          if (killed) await world.ok("project.git", "wake");
          const woken = readText(box.path("woken")) ?? "";
          deepEqual(events.filter((commit) => !woken.includes(commit)), []);
          await world.ok("project.git", "wake");
          equal(readText(box.path("woken")), woken, "a finished pass leaves nothing to repeat");
        },
      };
    },
  };
};
