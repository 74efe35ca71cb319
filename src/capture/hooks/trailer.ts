import { resolve } from "pathe";
import { encodeExactly, readExactly } from "../../exact_text.ts";
import { stat } from "../../files.ts";
import type { Repository } from "../../git/repository.ts";
import { git } from "../../git/stock.ts";
import { logRef } from "../../hub/names.ts";
import type { Capture } from "../conversation.ts";
import { ADD_TRAILER } from "../setup/git_hooks.ts";
import { committer } from "./committer.ts";
import { sessionNamedBy } from "./named.ts";
import { finishInterrupted, punchTicket } from "./ticket.ts";

/** Whether git is copying commits that were made earlier, perhaps by someone else. */
export function isReplaying({ gitDir, refs }: Repository): boolean {
  const has = (name: string): boolean => stat(`${gitDir}/${name}`) !== undefined;
  // A rebase that has stopped for editing leaves `amend`, and commits made then are new work.
  return refs.get("CHERRY_PICK_HEAD") !== null || has("rebase-apply") ||
    (has("rebase-merge") && !has("rebase-merge/amend"));
}

/** `prepare-commit-msg`: names the agent's session in its commit, unless one is named already. */
export async function addTrailer(capture: Capture, messageFile: string): Promise<void> {
  const { repo, context } = capture;
  if (isReplaying(repo)) return;
  const path = resolve(context.cwd, messageFile);
  const message = readExactly(path) ?? "";
  const conversation = isBlank(repo, message) ? undefined : committer(capture);
  if (!conversation) return;
  writeTrailer(capture, path, message, conversation.id);
  await finishInterrupted(capture, conversation);
  punchTicket(capture, conversation);
}

function writeTrailer(capture: Capture, path: string, message: string, session: string): void {
  const named = sessionNamedBy(message);
  if (named && mayJoin(capture, named)) return;
  if (named) return Deno.writeFileSync(path, encodeExactly(message.replaceAll(named, session)));
  // A merge's message has no final newline, and older gits would join the trailer to its subject.
  if (!message.endsWith("\n")) Deno.writeTextFileSync(path, "\n", { append: true });
  git(capture.repo, [...ADD_TRAILER, `--trailer=Session: ${session}`, path]);
}

/** An amended commit may name a session that is not here, and so could not vouch for it. */
function mayJoin({ repo, config }: Capture, session: string): boolean {
  if (config.key === null || config.hub !== null) return true;
  return repo.refs.get(logRef("session", session)) !== null;
}

/** Git abandons a commit with no message, which a trailer would prevent. */
function isBlank({ config, env }: Repository, message: string): boolean {
  // Git tells hooks that no editor will open by setting it to `:`. Comments are then kept.
  if (env.GIT_EDITOR === ":") return message.trim() === "";
  const chosen = config.get("core.commentString") ?? config.get("core.commentChar") ?? "auto";
  const comment = chosen === "auto" ? "#" : chosen;
  return message.split(/^.* >8 -+$/m)[0].split("\n")
    .every((line) => line.trim() === "" || line.startsWith(comment));
}
