/** What a worktree remembers of each conversation: how far it was read, and what waits. */
import * as z from "zod/mini";
import { overwrite, stat } from "../files.ts";
import type { Repository } from "../git/repository.ts";
import { cursorSchema } from "../harness/cursor.ts";
import { newestFirst, pathsIn } from "../harness/folders.ts";
import { linesOf, openSource } from "../harness/source.ts";
import { formatJson, readIfWhole } from "../json.ts";
import { once } from "../once.ts";
import { localPath, type Worktree } from "./local.ts";

export const conversationSchema = once(() =>
  z.object({
    version: z.literal(1),
    /** Names the conversation's files. */
    key: z.string().check(z.regex(/^[0-9a-f]+$/)),
    agent: z.string(),
    session: z.string(),
    /** The session's newest Point when the cursors were stored. */
    newest: z.nullable(z.string()),
    /** By the path of each transcript, as sub-agents have their own. */
    cursors: z.record(z.string(), cursorSchema),
    /** The events that were read and masked, and that no Point holds yet. */
    waiting: z.object({ bytes: z.int(), events: z.int(), masked: z.int() }),
    /** How many of those came before a resume, and the active parents at the time. */
    boundary: z.optional(z.object({ events: z.int(), parents: z.array(z.string()) })),
  })
);
export type Conversation = z.infer<ReturnType<typeof conversationSchema>>;

export const NOTHING_WAITING: Conversation["waiting"] = { bytes: 0, events: 0, masked: 0 };

const FOLDER = "conversations";

/** The file of masked events that wait for a Point. */
export function waitingPath(repo: Worktree, key: string): string {
  return localPath(repo, `${FOLDER}/${key}.jsonl`);
}

/** The events in that file. A last line with no newline was cut short, and will be read again. */
export function* waitingLines(repo: Repository, key: string): Generator<Uint8Array> {
  const path = waitingPath(repo, key);
  if (!stat(path)) return;
  for (const { bytes, terminated } of linesOf(openSource(path), 0)) if (terminated) yield bytes;
}

/** A damaged record reads as none: the transcript is then read again, and compared with the Points. */
export function readConversation(repo: Worktree, key: string): Conversation | undefined {
  return readIfWhole(conversationSchema(), localPath(repo, `${FOLDER}/${key}.json`));
}

export function writeConversation(repo: Worktree, conversation: Conversation): void {
  overwrite(localPath(repo, `${FOLDER}/${conversation.key}.json`), formatJson(conversation));
}

/** The keys of the conversations that have a file of waiting events, the last written first. */
export function waitingKeys(repo: Worktree): string[] {
  return newestFirst(pathsIn(localPath(repo, FOLDER)).filter((path) => path.endsWith(".jsonl")))
    .flatMap((path) => /(?<=\/)[0-9a-f]+(?=\.jsonl$)/.exec(path) ?? []);
}

/** The conversations that have events waiting, the most recent first. */
export function listWaiting(repo: Repository): Conversation[] {
  return waitingKeys(repo).flatMap((key) => readConversation(repo, key) ?? [])
    .filter(({ waiting }) => waiting.events > 0);
}
