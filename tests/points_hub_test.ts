import { deepEqual, doesNotMatch, equal, match } from "node:assert/strict";
import { HubWriter } from "./support/hub.ts";
import { writeTestKey } from "./support/keys.ts";
import { holdsText, Talker } from "./support/points.ts";
import { Sandbox } from "./support/sandbox.ts";
import { startServer } from "./support/server.ts";

Deno.test("on a hub, members push Points with their keys, and an admin redacts them", async () => {
  using box = new Sandbox();
  box.init("served/project", "--bare");
  await HubWriter.create(box, "served/project", { claude: ["repo.read", "source.push"] });
  await using server = await startServer(box, { root: "served" });

  const member = async (name: string) => {
    box.init(name);
    box.git(name, "remote", "add", "origin", `${server.url}/project`);
    const env = { WAYMARK_KEY: (await writeTestKey(box.path("home"), name)).path };
    const run = (...args: string[]) => box.waymark(name, args, { env });
    const ok = async (...args: string[]) => {
      const { code, stderr } = await run(...args);
      equal(code, 0, stderr);
    };
    await ok("hub", "enable", "--yes");
    return { talker: new Talker(box, name), run, ok };
  };
  const [claude, operator] = [await member("claude"), await member("operator")];

  claude.talker.record("say open-sesame");
  const commit = box.commit("claude", "Start");
  await claude.ok("point", "push");
  equal(box.git("served/project", "symbolic-ref", "HEAD"), "refs/heads/main");
  await claude.ok("point", "push", "--with-code");
  equal(box.git("served/project", "rev-parse", "main"), commit);
  claude.talker.record("not yet pushed");

  await operator.ok("point", "resume");
  await operator.ok("point", "redact", "master", "--text", "open-sesame", "--push");
  await claude.ok("point", "push");
  deepEqual(claude.talker.prompts("origin/master"), ["say [REDACTED]", "not yet pushed"]);
  for (const cwd of ["claude", "operator", "served/project"]) {
    equal(await holdsText(box, cwd, "open-sesame"), false, cwd);
    box.git(cwd, "fsck", "--strict");
  }

  const refused = await claude.run("point", "redact", "master", "--text", "not yet", "--push");
  equal(refused.code, 3);
  match(refused.stderr, /admin/);
  doesNotMatch(refused.stderr, /`waymark point push`/);
});
