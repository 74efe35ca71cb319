// A machine whose clock is wrong gains no right by it, and loses no record.
import { deepEqual, equal, rejects } from "node:assert/strict";
import { savePoint } from "../src/point/save.ts";
import { why } from "../src/verbs/provenance/why.ts";
import { claimTask } from "../src/verbs/task/claim.ts";
import { listTasks } from "../src/verbs/task/read.ts";
import { openTask } from "../src/verbs/task/write.ts";
import { openWorkspace } from "../src/verbs/workspace.ts";
import { HubWriter, keyOf } from "./support/hub.ts";
import { team } from "./support/points.ts";
import { Sandbox } from "./support/sandbox.ts";
import { serveInProcess } from "./support/server.ts";

const YEAR_MS = 365 * 24 * 3_600_000;
const inYears = (years: number): Date => new Date(Date.now() + years * YEAR_MS);

async function workspaceAt(box: Sandbox, years: number, name: string) {
  const key = (await keyOf(name)).text;
  return openWorkspace(box.context("work", () => inYears(years)), { key });
}

Deno.test("Points keep their order and their commits, whatever the clock says", async () => {
  using box = new Sandbox();
  const [agent] = team(box, "work");
  const prompts = [0, 10, -50, 0].map((years, index) => [years, `Turn ${index}`] as const);
  for (const [years, prompt] of prompts) {
    const context = box.context("work", () => inYears(years));
    const commit = box.commit("work", prompt);
    await savePoint(agent.repo, context, { paths: [agent.say(prompt).path] }, {
      commit,
      dirty: false,
    });
  }
  deepEqual(agent.prompts(), prompts.map(([, prompt]) => prompt));
  using workspace = await workspaceAt(box, 0, "operator");
  equal((await why(workspace, "HEAD~1")).prompt?.text, "Turn 2");
  box.git("work", "fsck", "--strict");
});

Deno.test("a clock that is behind does not revive an expired grant", async () => {
  using box = new Sandbox();
  team(box, "work");
  const writer = await HubWriter.create(box, "work");
  await writer.grant("claude", ["hub.task"], { at: inYears(-2), expiresAt: inYears(-1) });
  await writer.grant("codex", ["hub.task"]);
  using behind = await workspaceAt(box, -1.5, "claude");
  await rejects(openTask(behind, { title: "Too late" }), /expired|clock/);
});

Deno.test("a clock that is wrong hides no record", async () => {
  using box = new Sandbox();
  team(box, "work");
  const writer = await HubWriter.create(box, "work");
  await writer.grant("claude", ["hub.task"], { expiresAt: inYears(1) });
  await writer.write(writer.newRef("task"), "claude", { type: "task.opened", title: "Work" });
  for (const years of [-50, 10, 0]) {
    using workspace = await workspaceAt(box, years, "operator");
    equal((await listTasks(workspace)).items.length, 1);
  }
});

Deno.test("a clock that is ahead takes no live lease from its holder at a hub", async () => {
  using box = new Sandbox();
  box.init("repos/project", "--bare");
  const rights = ["repo.read", "hub.task"];
  const writer = await HubWriter.create(box, "repos/project", { claude: rights, codex: rights });
  const ref = writer.newRef("task");
  const task = ref.split("/").at(-1)!;
  await writer.write(ref, "operator", { type: "task.opened", title: "Work" });
  await writer.write(ref, "claude", {
    type: "task.claimed",
    expiresAt: writer.after(3600).toISOString(),
  });

  await using server = serveInProcess(box, { root: "repos" });
  box.init("work");
  box.git("work", "remote", "add", "origin", `${server.url}/project`);
  box.env.WAYMARK_KEY = (await keyOf("codex")).text;
  await box.ok("work", "hub", "enable", "--yes");
  using ahead = await workspaceAt(box, 1, "codex");
  await rejects(claimTask(ahead, task), /clock|server's time/);
  equal((await writer.hub.task(task))?.claim?.by, (await keyOf("claude")).fingerprint);
});
