import { deepEqual, match } from "node:assert/strict";
import { Talker } from "./support/points.ts";
import { startGitea } from "./support/remotes.ts";
import { Sandbox } from "./support/sandbox.ts";
import { eventually } from "./support/server.ts";
import { tools } from "./support/tools.ts";

Deno.test("a first push with code to an empty forge leaves the code as its default branch", {
  ignore: !tools.gitea,
}, async () => {
  using box = new Sandbox();
  await using forge = await startGitea(box);
  // A name that sorts after the Point Branch, so that only the order of the push can decide.
  box.init("first", "--initial-branch=trunk");
  box.commit("first", "Start", { "README.md": "A project\n" });
  box.git("first", "remote", "add", "origin", forge.url);
  new Talker(box, "first").record("Start a project");
  deepEqual((await box.waymark("first", ["point", "push"])).code, 3);
  await box.ok("first", "point", "push", "--with-code");

  await eventually("a default branch", () => box.git("first", "ls-remote", "origin", "HEAD"));
  box.git(".", "clone", "--quiet", forge.url, "second");
  deepEqual(box.git("second", "branch", "--show-current"), "trunk");
  match(await box.ok("second", "point", "resume"), /Start a project/);
});
