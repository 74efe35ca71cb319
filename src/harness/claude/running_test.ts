import { equal } from "node:assert/strict";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { hasRunningCall } from "./running.ts";

const started = (id: string) => ({ type: "call-started", name: "Bash", toolUseId: id });
const call = (id: string) => ({
  type: "assistant",
  message: { content: [{ type: "tool_use", id, name: "Bash", input: { command: "git commit" } }] },
});
const result = (id: string) => ({
  type: "user",
  message: { content: [{ type: "tool_result", tool_use_id: id, content: "" }] },
});

Deno.test("an earlier call whose result is not yet written is not taken for the running one", () => {
  using box = new Sandbox();
  const isRunning = (...records: object[]) =>
    hasRunningCall(
      box.write("talk.jsonl", records.map((record) => `${JSON.stringify(record)}\n`).join("")),
    );

  equal(isRunning(started("1")), false);
  equal(isRunning(started("1"), call("1")), true);
  equal(isRunning(started("1"), call("1"), started("2")), false);
  equal(isRunning(started("1"), call("1"), started("2"), result("1"), call("2")), true);
  equal(isRunning(started("1"), call("1"), result("1")), false);
});
