// What capture remembers of each conversation between hooks.
import { v7 as uuidV7 } from "uuid";
import * as z from "zod/mini";
import { decode, encode } from "../bytes.ts";
import type { Context } from "../context.ts";
import { lockFile, overwrite, readAt, writeAll } from "../files.ts";
import type { Repository } from "../git/repository.ts";
import { AGENTS } from "../harness/adapter.ts";
import { digestOf } from "../harness/ids.ts";
import { formatJson, readIfWhole } from "../json.ts";
import { type CaptureConfig, capturePath } from "./config.ts";

/** An enabled clone, as a hook sees it. */
export interface Capture {
  readonly repo: Repository;
  readonly config: CaptureConfig;
  readonly context: Context;
}

const conversationSchema = z.object({
  version: z.literal(1),
  agent: z.enum(AGENTS),
  /** The agent's own id for it. */
  session: z.string(),
  /** Its transcript, which may not exist yet. */
  path: z.string(),
  /** What its commits' `Session:` trailers say, and the id of its signed session. */
  id: z.string(),
  model: z.nullable(z.string()),
  /** Whether the agent has had its context since it last started. */
  briefed: z.boolean(),
  /** When the agent exited, in milliseconds, unless a hook has heard from it since. */
  endedAt: z.nullable(z.number()),
});
export type Conversation = z.infer<typeof conversationSchema>;

const REPEAT_MS = 10_000;

type Name = Pick<Conversation, "agent" | "session">;

function pathOf(repo: Repository, { agent, session }: Name): string {
  return capturePath(repo, `conversations/${agent}-${digestOf(session)}.json`);
}

/** One that a crash damaged reads as none, and the conversation goes on under a new id. */
export function readConversation(repo: Repository, name: Name): Conversation | undefined {
  return readIfWhole(conversationSchema, pathOf(repo, name));
}

/** Changes what is known of a conversation. The first call gives it its id. */
export function noteConversation(
  { repo, context }: Capture,
  name: Name,
  change: Partial<Conversation> = {},
): Conversation {
  using _lock = lockFile(capturePath(repo, "lock"));
  const before = readConversation(repo, name);
  const after = { ...before ?? started(name, context.now()), ...change };
  if (JSON.stringify(after) !== JSON.stringify(before)) {
    overwrite(pathOf(repo, name), formatJson(after));
  }
  return after;
}

/** Whether this very event has just been handled. */
export function isRepeat({ repo, context }: Capture, name: Name, event: unknown): boolean {
  using last = lockFile(`${pathOf(repo, name)}.last`);
  const digest = digestOf(event);
  const age = context.now().getTime() - last.statSync().mtime!.getTime();
  if (age < REPEAT_MS && decode(readAt(last, 0, digest.length)) === digest) return true;
  last.seekSync(0, Deno.SeekMode.Start);
  writeAll(last, encode(digest));
  return false;
}

function started({ agent, session }: Name, now: Date): Conversation {
  const id = uuidV7({ msecs: now.getTime() });
  return { version: 1, agent, session, path: "", id, model: null, briefed: false, endedAt: null };
}
