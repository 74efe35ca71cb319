import { listFolder, readText, remove, writeAtomically } from "../../files.ts";
import type { Repository } from "../../git/repository.ts";
import { readConversation, waitingKeys, waitingPath, writeConversation } from "../conversation.ts";
import type { Worktree } from "../local.ts";
import { listCaptures, STAGES, writeCapture } from "../pending.ts";
import { redactLine, textRemover } from "./edit.ts";

/** Redacts what waits in every worktree, as the next Point would bring the content back. */
export function redactWaiting({ commonDir }: Repository, texts: readonly string[]): number {
  const removeTexts = textRemover(texts);
  const linked = listFolder(`${commonDir}/worktrees`).map(({ name }) => `worktrees/${name}`);
  let count = 0;
  for (const gitDir of [".", ...linked].map((path) => `${commonDir}/${path}`)) {
    for (const key of waitingKeys({ gitDir })) {
      const path = waitingPath({ gitDir }, key);
      // A crash may have left a copy.
      remove(`${path}.tmp`);
      const before = readText(path)?.split("\n") ?? [];
      // Ids such as `e1` mean nothing outside their own Points, so only texts are looked for.
      const after = before.map((line) => redactLine(line, [], removeTexts));
      const changed = after.filter((line, index) => line !== before[index]).length;
      if (changed === 0) continue;
      const conversation = readConversation({ gitDir }, key);
      const wasInStep = conversation?.waiting.bytes === Deno.statSync(path).size;
      writeAtomically(path, after.join("\n"), { mode: 0o600 });
      if (wasInStep) {
        const waiting = { ...conversation.waiting, bytes: Deno.statSync(path).size };
        writeConversation({ gitDir }, { ...conversation, waiting });
      }
      count += changed;
    }
    count += redactTitles({ gitDir }, removeTexts);
  }
  return count;
}

/** Redacts the titles of prepared captures, and gives how many held a text. */
function redactTitles(worktree: Worktree, removeTexts: (text: string) => string): number {
  let count = 0;
  for (const stage of STAGES) {
    for (const capture of listCaptures(worktree, stage)) {
      const title = capture.title && removeTexts(capture.title);
      if (title === capture.title) continue;
      writeCapture(worktree, stage, { ...capture, title });
      count++;
    }
  }
  return count;
}
