import { deepEqual, equal, ok } from "node:assert/strict";
import { openCatalog } from "../../../src/point/catalog.ts";
import { holdsText, type Talker, team } from "../../../tests/support/points.ts";
import { randomText } from "../../../tests/support/secrets.ts";
import type { Scenario } from "../world.ts";

/** Adds a turn with enough tool output for its writing to take a while, and gives the prompt. */
function talk(agent: Talker, prompt: string): string {
  agent.say(prompt, { output: randomText(prompt, 100_000, "abcdefgh \n") });
  return prompt;
}

export const save: Scenario = (world) => {
  const [agent] = team(world.box, "work");
  const command = ["point", "save", "--session", agent.path];
  const said: string[] = [];
  return {
    repositories: ["work"],
    prepare(round) {
      said.push(talk(agent, `Before ${round}`));
      return {
        start: () => world.start("work", ...command),
        async recover({ stdout }) {
          if (stdout) equal(agent.point("master").id, stdout);
          said.push(talk(agent, `After ${round}`));
          await world.ok("work", ...command);
          deepEqual(agent.prompts(), said);
        },
      };
    },
  };
};

/** Kills each half of the handshake in turn. */
export const captureCommit: Scenario = (world) => {
  const { box } = world;
  const [agent] = team(box, "work");
  const prepare = ["point", "_prepare-commit", "--session", agent.path];
  const finish = ["point", "_post-commit"];
  const said: string[] = [];

  async function commit(): Promise<void> {
    await world.ok("work", ...prepare);
    box.git("work", "commit", "--quiet", "--message", said.at(-1)!);
  }

  return {
    repositories: ["work"],
    async prepare(round) {
      said.push(talk(agent, `Change ${round}`));
      box.write("work/file.txt", `${round}\n`);
      box.git("work", "add", "file.txt");
      const killsPreparation = round % 3 === 2;
      if (!killsPreparation) await commit();
      return {
        start: () => world.start("work", ...killsPreparation ? prepare : finish),
        async recover({ killed }) {
          if (killsPreparation) await commit();
          if (killed || killsPreparation) await world.ok("work", ...finish);
          using catalog = openCatalog(agent.repo);
          equal(catalog.by("commit", box.git("work", "rev-parse", "HEAD")).length, 1);
          deepEqual(agent.prompts(), said);
        },
      };
    },
  };
};

/** The remote has moved, so each push fetches and merges before it lands. */
export const pushPoints: Scenario = (world) => {
  const { box } = world;
  const [ours, theirs] = team(box, "ours", "theirs");
  const command = ["point", "push", "--with-code"];
  const said: string[] = [];
  return {
    repositories: ["ours", "remote.git"],
    async prepare(round) {
      said.push(talk(theirs, `Theirs ${round}`), talk(ours, `Ours ${round}`));
      await theirs.save();
      await world.ok("theirs", "point", "push");
      const point = (await ours.save()).point!;
      const commit = box.commit("ours", `Change ${round}`, { "file.txt": `${round}\n` });
      return {
        start: () => world.start("ours", ...command),
        async recover({ killed }) {
          const published = box.git("remote.git", "rev-list", "--branches");
          equal(published.includes(point), published.includes(commit), "both land, or neither");
          if (killed) await world.ok("ours", ...command);
          equal(box.git("remote.git", "rev-parse", "main"), commit);
          await world.ok("theirs", "point", "fetch");
          deepEqual(theirs.prompts("origin/master").sort(), said.toSorted());
        },
      };
    },
  };
};

export const redactPoint: Scenario = (world) => {
  const { box } = world;
  const [agent] = team(box, "work");
  const expected: string[] = [];
  return {
    repositories: ["work", "remote.git"],
    async prepare(round) {
      const secret = `host-${round}.internal`;
      await agent.record(`Use ${secret}`);
      await agent.record(`Then ${round}`);
      expected.push("Use [REDACTED]", `Then ${round}`);
      await world.ok("work", "point", "push");
      const command = ["point", "redact", "master", "--text", secret, "--push"];
      return {
        start: () => world.start("work", ...command),
        async recover({ killed }) {
          // If the kill came after the work was done, there is nothing left to find.
          if (killed) await box.run([...world.program, ...command], { cwd: "work" });
          deepEqual(agent.prompts(), expected);
          ok(!await holdsText(box, "work", secret), "the clone still holds it");
          const published = box.git("remote.git", "log", "--patch", "--branches");
          ok(!published.includes(secret), "the remote still serves it");
        },
      };
    },
  };
};
