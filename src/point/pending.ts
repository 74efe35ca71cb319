import * as z from "zod/mini";
import { listFolder, remove } from "../files.ts";
import { once } from "../once.ts";
import { conversationSchema } from "./conversation.ts";
import { localPath, readLocal, type Worktree, writeLocal } from "./local.ts";

const pendingSchema = once(() =>
  z.object({
    version: z.literal(1),
    title: z.nullable(z.string()),
    /** The code's `HEAD`, `null` on an unborn branch, and its staged tree. */
    head: z.nullable(z.string()),
    tree: z.string(),
    /** The active parents, the Point Branch and its tip. */
    parents: z.array(z.string()),
    branch: z.string(),
    tip: z.nullable(z.string()),
    /** The conversation on each side of the preparation, so that it can be undone. */
    before: conversationSchema(),
    after: conversationSchema(),
  })
);

/** A capture that waits for its commit. There is at most one for each conversation. */
export type Pending = z.infer<ReturnType<typeof pendingSchema>>;

/** A capture is `unmatched` once another commit was made in place of its own. */
export const STAGES = ["pending", "unmatched"] as const;
type Stage = typeof STAGES[number];

export function listCaptures(repo: Worktree, stage: Stage): Pending[] {
  return listFolder(localPath(repo, stage))
    .filter(({ name }) => name.endsWith(".json"))
    .flatMap(({ name }) => readLocal(pendingSchema, localPath(repo, `${stage}/${name}`)) ?? []);
}

export function writeCapture(repo: Worktree, stage: Stage, capture: Pending): void {
  writeLocal(stagedPath(repo, stage, capture.after.key), capture);
}

/** The folder goes with its last capture: the hook looks no further than whether it exists. */
export function removeCapture(repo: Worktree, stage: Stage, capture: Pending): void {
  remove(stagedPath(repo, stage, capture.after.key));
  const folder = localPath(repo, stage);
  if (!listFolder(folder).some(({ name }) => name.endsWith(".json"))) remove(folder);
}

/** Where the capture of the conversation with this key is. */
export function stagedPath(repo: Worktree, stage: Stage, key: string): string {
  return localPath(repo, `${stage}/${key}.json`);
}
