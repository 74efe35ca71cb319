import { deepEqual, equal, ok } from "node:assert/strict";
import { HubWriter } from "../../../tests/support/hub.ts";
import { writeTestKey } from "../../../tests/support/keys.ts";
import { holdsText, team } from "../../../tests/support/points.ts";
import type { Scenario, World } from "../world.ts";

/** Gives a repository an identity, and makes its admin's key the one that commands use. */
export async function withIdentity({ box }: World, repository: string): Promise<HubWriter> {
  box.env.WAYMARK_KEY = (await writeTestKey(box.root, "operator")).path;
  return await HubWriter.create(box, repository);
}

async function listTasks(world: World, cwd: string): Promise<{ task: string; title: string }[]> {
  return JSON.parse(await world.ok(cwd, "task", "list", "--all", "--json"));
}

export const record: Scenario = async (world) => {
  world.box.init("project.git", "--bare");
  await withIdentity(world, "project.git");
  const acknowledged: string[] = [];
  return {
    repositories: ["project.git"],
    prepare: (round) => ({
      start: () => world.start("project.git", "task", "open", "--title", `Task ${round}`),
      async recover({ stdout }) {
        if (stdout) acknowledged.push(stdout);
        acknowledged.push(await world.ok("project.git", "task", "open", "--title", "Next"));
        const listed = (await listTasks(world, "project.git")).map(({ task }) => task);
        deepEqual(acknowledged.filter((task) => !listed.includes(task)), []);
      },
    }),
  };
};

/** Two clones write apart, to one log as well, so each sync fetches, joins and pushes. */
export const sync: Scenario = async (world) => {
  const { box } = world;
  const clones = team(box, "ours", "theirs").map(({ cwd }) => cwd);
  await withIdentity(world, "remote.git");
  for (const clone of clones) await world.ok(clone, "hub", "enable", "--yes");
  const shared = await world.ok("ours", "task", "open", "--title", "Shared");
  await world.ok("theirs", "hub", "sync");
  const logsOf = (cwd: string): string => box.git(cwd, "for-each-ref", "refs/hub/");
  const opened = [shared];

  return {
    repositories: ["ours", "remote.git"],
    async prepare(round) {
      for (const clone of clones) {
        opened.push(await world.ok(clone, "task", "open", "--title", `${round}`, "--no-push"));
        await world.ok(clone, "task", "reparent", shared, "--parent", opened.at(-1)!, "--no-push");
      }
      await world.ok("theirs", "hub", "sync");
      return {
        start: () => world.start("ours", "hub", "sync"),
        async recover({ killed }) {
          if (killed) await world.ok("ours", "hub", "sync");
          await world.ok("theirs", "hub", "sync");
          deepEqual(clones.map(logsOf), clones.map(() => logsOf("remote.git")));
          deepEqual(
            (await listTasks(world, "theirs")).map(({ task }) => task).sort(),
            opened.toSorted(),
          );
          const records = box.git(
            "remote.git",
            "rev-list",
            "--no-merges",
            `refs/hub/task/${shared}`,
          );
          equal(records.split("\n").length, opened.length);
        },
      };
    },
  };
};

/** The prompt is in a Point too, so the redaction has three steps to be stopped between. */
export const redactSession: Scenario = async (world) => {
  const { box } = world;
  const [agent] = team(box, "work");
  const writer = await withIdentity(world, "work");
  return {
    repositories: ["work"],
    async prepare(round) {
      const prompt = `Connect to host-${round}.internal`;
      const ref = writer.newRef("session");
      const session = ref.split("/").at(-1)!;
      await writer.write(ref, "operator", { type: "session.opened", agent: {} });
      const said = await writer.write(ref, "operator", { type: "session.prompted", prompt });
      const points = [await agent.record(prompt, { hubSession: session })];
      await writer.write(ref, "operator", { type: "session.produced", points });
      await world.ok("work", "session", "list");

      const target = (await writer.record(ref, said)).id!;
      const command = [
        "session",
        "redact",
        "--session",
        session,
        "--target",
        target,
        "--reason",
        "leak",
      ];
      return {
        start: () => world.start("work", ...command),
        async recover({ killed }) {
          if (killed) await box.run([...world.program, ...command], { cwd: "work" });
          const shown = JSON.parse(await world.ok("work", "session", "show", session, "--json"));
          deepEqual([shown.prompts, shown.redacted], [[], [said]]);
          equal(agent.prompts().length, round + 1);
          ok(!await holdsText(box, "work", prompt), "the clone still holds it");
        },
      };
    },
  };
};

/** A replica is killed while it takes in a tombstone. Its next sync must still lose the bytes. */
export const syncRedaction: Scenario = async (world) => {
  const { box } = world;
  team(box, "ours", "theirs");
  await withIdentity(world, "remote.git");
  for (const clone of ["ours", "theirs"]) await world.ok(clone, "hub", "enable", "--yes");
  return {
    repositories: ["ours"],
    async prepare(round) {
      const title = `Patch host-${round}.internal`;
      const task = await world.ok("theirs", "task", "open", "--title", title);
      await world.ok("ours", "hub", "sync");
      const opening = box.git("theirs", "rev-parse", `refs/hub/task/${task}`);
      await world.ok("theirs", "task", "redact", task, "--target", opening, "--reason", "leak");
      return {
        start: () => world.start("ours", "hub", "sync"),
        async recover({ killed }) {
          if (killed) await world.ok("ours", "hub", "sync");
          ok(!await holdsText(box, "ours", title), "the replica still holds it");
          box.git("ours", "fetch", "--quiet");
        },
      };
    },
  };
};
