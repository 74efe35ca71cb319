// Husky and lefthook themselves, which install their hooks again on every `npm install`.
import { deepEqual, equal, match } from "node:assert/strict";
import { StandIn } from "./support/agents/stand_in.ts";
import { captured, committing } from "./support/capture.ts";
import { Sandbox } from "./support/sandbox.ts";
import { tools } from "./support/tools.ts";

const HOOKS = ["prepare-commit-msg", "post-commit", "pre-push"];

/** A project's files, with hooks that each add their name to `log`. */
const PROJECTS: Record<string, (log: string) => Record<string, string>> = {
  "husky": (log) =>
    Object.fromEntries(HOOKS.map((name) => [`.husky/${name}`, `echo ${name} >> ${log}\n`])),
  "lefthook install": (log) => ({
    "lefthook.yml": HOOKS
      .map((name) => `${name}:\n  jobs:\n    - run: echo ${name} >> ${log}\n`).join(""),
  }),
};

const NPM_INSTALL = "npm install --offline --no-package-lock --no-audit --silent";

for (const [prepare, filesOf] of Object.entries(PROJECTS)) {
  for (const installedFirst of [true, false]) {
    const name = `\`${prepare}\` ${
      installedFirst ? "before and " : ""
    }after enable displaces nothing`;
    Deno.test(name, { ignore: !tools.hookManagers }, async () => {
      using box = new Sandbox();
      box.env.PATH = `${tools.hookManagers}:${box.env.PATH}`;
      const shell = (command: string) => box.run(["sh", "-c", command], { cwd: "work" });
      box.init("work");
      box.git("work", "remote", "add", "origin", box.init("remote.git", "--bare"));
      box.commit("work", "Start", {
        ...filesOf(box.path("ran")),
        "package.json": JSON.stringify({ scripts: { prepare } }),
      });
      box.git("work", "push", "--set-upstream", "origin", "main");
      if (installedFirst) await shell(NPM_INSTALL);
      await box.ok("work", "enable", "--agent", "claude");

      const job = `${NPM_INSTALL} && ${committing("a")} && git push`;
      await new StandIn(box, "claude", "work").turn("Set up and commit", job);
      const { prompts, trailers } = captured(box, "work");
      deepEqual([prompts, trailers.length], [["Set up and commit"], 1]);
      deepEqual(box.read("ran").trim().split("\n"), HOOKS);
      equal(box.git("work", "status", "--porcelain"), "");

      // No agent's hook runs between this install and the push.
      await shell(NPM_INSTALL);
      await box.ok("work", "doctor");
      match((await shell("git push --all")).stderr, /would publish or delete Points/);

      await box.ok("work", "disable");
      box.write("ran", "");
      equal((await shell(`${committing("b")} && git push`)).code, 0);
      deepEqual(box.read("ran").trim().split("\n"), HOOKS);
      equal((await shell("ls lefthook-local.yml || grep -r '>>> waymark' .git")).stdout, "");
    });
  }
}
