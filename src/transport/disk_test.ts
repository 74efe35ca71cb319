import { deepEqual, equal, rejects } from "node:assert/strict";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { plainTransport } from "./disk.ts";

function clone(box) {
  box.init("work");
  box.git("work", "remote", "add", "origin", box.init("remote", "--bare"));
  const [first, second] = ["1", "2"].map((text) => box.commit("work", text, { file: text }));
  const push = async (updates, options) => {
    const transport = plainTransport(box.open("work"), { name: "origin", url: box.path("remote") });
    return (await transport.push(updates, options)).map(({ status }) => status);
  };
  return { first, second, push };
}

const log = (name, from, to) => ({ name: `refs/hub/task/${name}`, from, to });

Deno.test("logs are written to a folder with no git, by compare-and-swap", async () => {
  using box = new Sandbox();
  const { first, second, push } = clone(box);
  box.env.GIT_TRACE = box.write("trace", "");
  deepEqual(await push([log("a", null, first), log("b", null, first)]), ["ok", "ok"]);
  const raced = [log("a", first, second), log("b", null, second)];
  deepEqual(await push(raced, { atomic: true }), ["aborted", "stale"]);
  deepEqual(await push(raced), ["ok", "stale"]);
  equal(box.read("trace"), "");
  equal(box.git("remote", "for-each-ref", "--format=%(objectname)"), `${second}\n${first}`);
  box.git("remote", "fsck", "--strict");
});

Deno.test("a history that lacks an object does not enter the folder", async () => {
  using box = new Sandbox();
  const { second, push } = clone(box);
  const blob = box.git("work", "rev-parse", "HEAD:file");
  Deno.removeSync(box.path("work/.git/objects", blob.slice(0, 2), blob.slice(2)));
  await rejects(push([log("a", null, second)]), new RegExp(blob));
  equal(box.git("remote", "for-each-ref"), "");
});

Deno.test("the hooks and settings of both sides still decide", async () => {
  using box = new Sandbox();
  const { first, push } = clone(box);
  const update = [log("a", null, first)];
  const refusing = (path) => box.write(path, "#!/bin/sh\nexit 1\n", 0o755);

  const hook = refusing("remote/hooks/pre-receive");
  deepEqual(await push(update), ["refused"]);
  Deno.removeSync(hook);
  for (const scope of ["--local", "--global"]) {
    box.git("remote", "config", scope, "receive.hideRefs", "refs/hub");
    deepEqual(await push(update), ["refused"]);
    box.git("remote", "config", scope, "--unset", "receive.hideRefs");
  }
  const included = box.write("included", "[receive]\nhideRefs = refs/hub\n");
  box.git("work", "config", "--global", `includeIf.gitdir:${box.path("remote")}.path`, included);
  deepEqual(await push(update), ["refused"]);
  Deno.removeSync(included);
  refusing("work/.git/hooks/pre-push");
  await rejects(push(update), /pre-push hook said no/);
  deepEqual(await push(update, { fromHook: true }), ["ok"]);
});
