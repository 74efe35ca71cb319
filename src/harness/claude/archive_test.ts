import { equal } from "node:assert/strict";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { writeTranscript } from "../write.ts";
import { claudeArchive } from "./archive.ts";

Deno.test("a folder's newest conversation is never that of another with the same slug", () => {
  using box = new Sandbox();
  const { env } = box;
  const talkIn = (cwd: string) =>
    writeTranscript("claude", [], { cwd, env, now: () => new Date() });
  const long = `/${"x".repeat(200)}`;
  for (
    const [ours, theirs] of [["/项目", "/文档"], ["/my-app", "/my_app"], [`${long}a`, `${long}b`]]
  ) {
    const other = talkIn(theirs);
    equal(claudeArchive.newest([ours], env), undefined);
    const own = talkIn(ours);
    Deno.utimeSync(own.path, 1, 1);
    equal(claudeArchive.newest([ours], env)?.path, own.path);
    equal(claudeArchive.newest([theirs], env)?.path, other.path);
  }
});
