import { equal, match } from "node:assert/strict";
import { listFolder } from "../src/files.ts";
import { Sandbox } from "./support/sandbox.ts";
import { ROOT, tools } from "./support/tools.ts";

const posix = { ignore: Deno.build.os === "windows" };
const DENO_TASK = [Deno.execPath(), "task", "--quiet", "--config", `${ROOT}/deno.json`];

Deno.test(
  "the installed file does the main job with no Deno, Node, checkout or home",
  posix,
  async () => {
    using box = new Sandbox();
    const installed = await box.run([...DENO_TASK, "install", "--offline", "--to", "my bin"]);
    equal(installed.code, 0, installed.stderr);
    match(installed.stdout, /Add it to your PATH/);

    Deno.copyFileSync(`${ROOT}/examples/conversation.jsonl`, `${box.init("work")}/talk.jsonl`);
    const bare = [
      "env",
      "-i",
      `PATH=${box.path("my bin")}:/usr/bin:/bin`,
      `TMPDIR=${box.root}`,
      "HOME=/proc/nobody",
    ];
    const saved = await box.run([...bare, "point", "save", "--session", "talk.jsonl"], {
      cwd: "work",
    });
    match(saved.stdout, /^[0-9a-f]{40}\n$/, saved.stderr);
    const resumed = await box.run([...bare, "waymark", "point", "resume"], { cwd: "work" });
    match(resumed.stdout, new RegExp(saved.stdout.slice(0, 7)));
    const kept = listFolder(box.path(`waymark-${Deno.uid()}/deno`)).map(({ name }) => name);
    match(kept.join(" "), /v8_code_cache/);
  },
);

Deno.test("`deno task waymark` acts in the caller's folder", async () => {
  using box = new Sandbox();
  const { code, stderr } = await box.run([...DENO_TASK, "waymark", "init", "project"]);
  equal(code, 0, stderr);
  equal(box.git("project", "rev-parse", "--is-bare-repository"), "true");
});

Deno.test("the workflows pass actionlint", { ignore: !tools.actionlint }, async () => {
  using box = new Sandbox();
  const { code, stdout } = await box.run([tools.actionlint!], { cwd: ROOT });
  equal(code, 0, stdout);
});
