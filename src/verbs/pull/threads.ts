import { misuse } from "../../errors.ts";
import { pickId } from "../../hub/ids.ts";
import type { FoldedPull } from "../../hub/kinds/pull.ts";
import { append } from "../append.ts";
import { resolveId } from "../lookup.ts";
import { nonEmpty } from "../mentions.ts";
import type { Workspace } from "../workspace.ts";
import { appendToPull } from "./propose.ts";

export interface CommentOptions {
  readonly body: string;
  /** The file that it is about, if any, and the line of that in the present head. */
  readonly path?: string;
  readonly line?: number;
  /** Which side of the diff the line is on. */
  readonly side?: "old" | "new";
}

/** Starts a thread, and gives its id. */
export async function commentOnPull(
  workspace: Workspace,
  prefix: string,
  { body, path, line, side }: CommentOptions,
): Promise<string> {
  if (line !== undefined && path === undefined) throw misuse("a line needs a file", "add --path");
  const place = { path, line, side: side ?? (line === undefined ? undefined : "new") } as const;
  const pr = await resolveId(workspace, "pr", prefix);
  // It is about the head that its writer has seen, so no newer one is fetched first.
  const { records: [{ id }] } = await append(workspace, "pr", pr, (log) => [
    { type: "comment.created", body: nonEmpty(body, "comment"), head: log!.state.head, ...place },
  ]);
  return id;
}

/** Adds to a thread, and gives the reply's id. */
export async function replyInThread(
  workspace: Workspace,
  prefix: string,
  { thread, body }: { readonly thread: string; readonly body: string },
): Promise<string> {
  const [id] = await appendToPull(workspace, prefix, (pull) => [
    { type: "comment.replied", thread: threadOf(pull, thread), body: nonEmpty(body, "comment") },
  ]);
  return id;
}

/** Resolves a thread, or opens it again. */
export async function settleThread(
  workspace: Workspace,
  prefix: string,
  { thread, resolved }: { readonly thread: string; readonly resolved: boolean },
): Promise<void> {
  const type = resolved ? "comment.resolved" : "comment.reopened";
  await appendToPull(workspace, prefix, (pull) => [{ type, thread: threadOf(pull, thread) }]);
}

function threadOf({ id, threads }: FoldedPull, prefix: string): string {
  const hint = `\`waymark pr show ${id}\` lists the threads`;
  return pickId(threads.map((thread) => thread.id), prefix, "thread", hint);
}
