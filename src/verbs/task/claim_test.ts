import { equal, match } from "node:assert/strict";
import { writeTestKey } from "../../../tests/support/keys.ts";
import { Peer } from "../../../tests/support/replicas.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { logRef } from "../../hub/names.ts";

Deno.test("`task next` passes over a task whose log can never reach the remote", async () => {
  using box = new Sandbox();
  const clone = await Peer.found(box, "clone");
  await clone.enable({ remote: box.init("remote", "--bare") });
  const [stranded, sound] = [await clone.open("task"), await clone.open("task")].sort();
  await clone.sync();
  const closed = { type: "task.closed", outcome: "abandoned" } as const;
  await (await clone.writer()).write(stranded, "claude", closed);
  await clone.redact(stranded);

  const env = { WAYMARK_KEY: (await writeTestKey(box.root, "claude")).path };
  const { stdout, stderr } = await box.waymark("clone", ["task", "next"], { env });
  equal(logRef("task", stdout.trim()), sound);
  match(stderr, /redacted before origin had it/);
});
