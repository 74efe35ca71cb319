// The steps of the workflows in `examples/ci/`, run as a job would run them, with a folder for a forge.
import { equal, match } from "node:assert/strict";
import { shellQuote } from "../src/program.ts";
import { canRunAgents, runAgent } from "./support/agents/driver.ts";
import { committing } from "./support/capture.ts";
import { HubWriter } from "./support/hub.ts";
import { writeTestKey } from "./support/keys.ts";
import { Sandbox, WAYMARK } from "./support/sandbox.ts";
import { ROOT } from "./support/tools.ts";

/** The script of the step with this name. */
function scriptOf(workflow: string, step: string): string {
  const steps = Deno.readTextFileSync(`${ROOT}/examples/ci/${workflow}.yml`).split("- name: ");
  return steps.find((text) => text.startsWith(step))!.split("run: |\n")[1];
}

Deno.test("the agent's job publishes work that the check accepts", {
  ignore: !canRunAgents,
}, async () => {
  using box = new Sandbox();
  box.init("operator");
  box.commit("operator", "Start");
  const writer = await HubWriter.create(box, "operator", {
    claude: ["source.push", "hub.session"],
  });
  box.git(".", "clone", "--quiet", "--mirror", "operator", "forge.git");
  box.write("bin/waymark", `#!/bin/sh\nexec ${WAYMARK.map(shellQuote).join(" ")} "$@"\n`, 0o755);
  const variables = {
    PATH: `${box.path("bin")}:${box.env.PATH}`,
    RUNNER_TEMP: box.root,
    WAYMARK_REPO_ID: (await writer.hub.requireTrust()).repoId,
    KEY: box.read((await writeTestKey(box.root, "claude")).path).trim(),
    GITHUB_REF: "refs/heads/main",
    GITHUB_BASE_REF: "main",
  };
  const run = async (cwd: string, script: string, more = {}, code = 0) => {
    const ran = await box.run(["bash", "-ec", script], { cwd, env: { ...variables, ...more } });
    equal(ran.code, code, ran.stdout + ran.stderr);
  };
  const checkOut = (name: string) =>
    box.git(".", "clone", "--quiet", `file://${box.path("forge.git")}`, name);

  for (const id of ["1", "2"]) {
    const [job, check] = [`job-${id}`, `check-${id}`];
    checkOut(job);
    await run(job, scriptOf("agent", "Prepare"), { GITHUB_RUN_ID: id });
    await runAgent(box, "claude", job, { prompt: `Do task ${id}`, commands: [committing(id)] });
    await run(job, scriptOf("agent", "Publish"));

    checkOut(check);
    const HEAD = box.git("forge.git", "rev-parse", `agent/${id}`);
    await run(check, scriptOf("verify", "Verify"), { HEAD });
    match(await box.ok(check, "why", HEAD), new RegExp(`Do task ${id}`));
  }

  const HEAD = box.commit("operator", "Unsigned");
  box.git("operator", "push", "--quiet", "../forge.git", "HEAD:refs/heads/unsigned");
  await run("check-2", scriptOf("verify", "Verify"), { HEAD }, 3);
});
