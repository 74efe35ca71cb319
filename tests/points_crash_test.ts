import { deepEqual, equal, match, ok } from "node:assert/strict";
import { finishCommit, prepareCommit } from "../src/point/handshake.ts";
import { holdConversation } from "../src/point/waiting.ts";
import { selfCommand } from "../src/program.ts";
import { push } from "../src/verbs/point/exchange.ts";
import { redact } from "../src/verbs/point/redact.ts";
import { holdsText, type Talker, team } from "./support/points.ts";
import { Sandbox } from "./support/sandbox.ts";
import { ROOT } from "./support/tools.ts";

/** Sets the scene and gives the command to stop, and the check that carries on after it. */
type Story = (ours: Talker, theirs: Talker) => Promise<[string[], () => Promise<void> | void]>;

const STORIES: Record<string, Story> = {
  save(ours) {
    ours.record("one");
    holdConversation(ours.repo, ours.context, { paths: [ours.say("two").path] });
    return [["save", "--session", ours.say("three").path], () => {
      holdConversation(ours.repo, ours.context, { paths: [ours.path] });
      ours.record("four");
      deepEqual(ours.prompts(), ["one", "two", "three", "four"]);
    }];
  },

  "commit capture"(ours) {
    prepareCommit(ours.repo, ours.context, { paths: [ours.say("one").path] });
    const commit = ours.box.commit(ours.cwd, "Change");
    return [["_post-commit"], async () => {
      await finishCommit(ours.repo, ours.context);
      const { parents, git } = ours.point("master").manifest;
      deepEqual([parents, git.commit], [[], commit]);
      ours.record("two");
      deepEqual(ours.prompts(), ["one", "two"]);
    }];
  },

  async push(ours, theirs) {
    theirs.record("theirs");
    await push(theirs);
    ours.record("ours");
    return [["push"], async () => {
      await push(ours);
      deepEqual(ours.prompts("origin/master").sort(), ["ours", "theirs"]);
      equal(ours.point("master").id, ours.point("origin/master").id);
    }];
  },

  redaction(ours) {
    ours.record("say open-sesame");
    ours.record("next");
    return [["redact", "master", "--text", "open-sesame"], async () => {
      await redact(ours, { name: "master", text: "open-sesame" });
      deepEqual(ours.prompts(), ["say [REDACTED]", "next"]);
      equal(await holdsText(ours.box, ours.cwd, "open-sesame"), false);
    }];
  },
};

/** Stops a story's command at every one of its steps in turn. */
async function atEachStep(story: Story, how: string): Promise<void> {
  const [deno, run, ...rest] = selfCommand({});
  const program = [deno, run, `--preload=${ROOT}/tests/support/fail_at.ts`, ...rest, "point"];
  for (let step = 1;; step++) {
    using box = new Sandbox();
    const [args, carryOn] = await story(...team(box, "ours", "theirs"));
    const env = { FAIL_AT: String(step), FAIL_WITH: how };
    const { code, stderr } = await box.run([...program, ...args], { cwd: "ours", env });
    if (how === "ENOSPC" && code !== 0) match(stderr, /^error: .*(space|full)/im);
    else ok(code === 0 || code === 137, stderr);
    box.git("ours", "fsck", "--strict");
    await carryOn();
    box.git("ours", "fsck", "--strict");
    if (code === 0) return ok(step > 4);
  }
}

for (const [name, story] of Object.entries(STORIES)) {
  const ignore = Deno.build.os === "windows";
  Deno.test(`after kill -9 at any step of a ${name}, nothing is lost or stored twice`, {
    ignore,
  }, () => atEachStep(story, "SIGKILL"));
}

Deno.test("a full disk at any step of a save is reported, and loses nothing", () =>
  atEachStep(STORIES.save, "ENOSPC"));
