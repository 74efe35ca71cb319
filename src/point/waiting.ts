import type { Context } from "../context.ts";
import { openInFolder, remove, writeAll } from "../files.ts";
import type { Repository } from "../git/repository.ts";
import type { Usage } from "../harness/adapter.ts";
import { batchesOf } from "./batches.ts";
import { type Catalog, lockCatalog } from "./catalog.ts";
import { type Conversation, waitingPath, writeConversation } from "./conversation.ts";
import type { Transcripts } from "./transcripts.ts";
import { Unsaved, usageOf } from "./unsaved.ts";

const WRITE_BYTES = 1024 * 1024;

/** What waits for a Point, and what the conversation has spent so far. */
export interface Waiting {
  readonly events: number;
  readonly masked: number;
  readonly usage: Usage;
}

/** Keeps what is new in a conversation, masked and on no ref, until a commit or a save takes it. */
export function holdConversation(repo: Repository, context: Context, from: Transcripts): Waiting {
  using catalog = lockCatalog(repo);
  const { after } = hold(repo, context, catalog, from);
  return { events: after.waiting.events, masked: after.waiting.masked, usage: usageOf(after) };
}

/** `holdConversation` for a caller with the lock. Going back to `before` undoes it. */
export function hold(
  repo: Repository,
  context: Context,
  catalog: Catalog,
  from: Transcripts,
): { before: Conversation; after: Conversation } {
  const unsaved = new Unsaved(repo, context, catalog, from);
  const path = waitingPath(repo, unsaved.before.key);
  const before = unsaved.inStep ? unsaved.before : {
    ...unsaved.before,
    newest: catalog.newestOf(unsaved.before.session),
    cursors: {},
    boundary: undefined,
    waiting: { ...unsaved.before.waiting, ...rewrite(path, unsaved.waiting()) },
  };
  const added = append(path, unsaved.fresh());
  const waiting = {
    bytes: before.waiting.bytes + added.bytes,
    events: before.waiting.events + added.events,
    masked: before.waiting.masked + unsaved.masked,
  };
  const after = { ...before, cursors: unsaved.cursors(), waiting };
  writeConversation(repo, after);
  return { before, after };
}

interface Written {
  bytes: number;
  events: number;
}

function append(path: string, lines: Iterable<Uint8Array>): Written {
  const written = { bytes: 0, events: 0 };
  using opened = new DisposableStack();
  let file: Deno.FsFile | undefined;
  for (const { bytes, events } of batchesOf(lines, WRITE_BYTES)) {
    file ??= opened.use(openInFolder(path, { append: true, create: true, mode: 0o600 }));
    writeAll(file, bytes);
    written.bytes += bytes.length;
    written.events += events;
  }
  file?.syncDataSync();
  return written;
}

function rewrite(path: string, lines: Iterable<Uint8Array>): Written {
  const temporary = `${path}.tmp`;
  remove(temporary);
  const written = append(temporary, lines);
  if (written.events > 0) Deno.renameSync(temporary, path);
  else remove(path);
  return written;
}
