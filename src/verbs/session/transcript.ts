import { concat, decode, encode } from "../../bytes.ts";
import { failure, notFound } from "../../errors.ts";
import type { Chunks } from "../../git/deflate.ts";
import type { Transcript } from "../../hub/kinds/session.ts";
import { MAX_TRANSCRIPT_LINE_BYTES } from "../../hub/limits.ts";
import { discardTranscript, openTranscript, putTranscript } from "../../hub/transcripts.ts";
import { isRedactedTranscript, transcriptSize } from "../../hub/transcripts.ts";
import { readRules } from "../../policy/document.ts";
import { scannerFor } from "../../policy/scanner.ts";
import { resolveId } from "../lookup.ts";
import type { Workspace } from "../workspace.ts";
import { type CloseOptions, closeSession, type SessionWrite } from "./write.ts";

const NEWLINE = 0x0a;
const BATCH_BYTES = 1024 * 1024;

export interface ClosedWithTranscript extends SessionWrite {
  readonly transcript: Transcript;
  /** How many secrets were masked in it. */
  readonly masked: number;
}

/** Closes a session, keeping its raw transcript as a side object with its secrets masked. */
export async function closeWithTranscript(
  workspace: Workspace,
  prefix: string,
  chunks: Chunks,
  options: Omit<CloseOptions, "transcript">,
): Promise<ClosedWithTranscript> {
  const { repo, hub } = workspace;
  const session = await resolveId(workspace, "session", prefix);
  const scanner = await scannerFor(readRules(repo));
  let isJsonLines: boolean | undefined;
  let masked = 0;

  async function* masking(): AsyncGenerator<Uint8Array> {
    for await (const lines of wholeLines(chunks)) {
      if (lines.includes(0)) {
        throw failure(
          "the transcript is not UTF-8 text, so its secrets cannot be masked",
          "unpack it if it is compressed, or convert it from UTF-16",
        );
      }
      isJsonLines ??= /^\s*\{.*\}\s*$/s.test(decode(lines).trimStart().split("\n", 1)[0]);
      if (isJsonLines) {
        const { bytes, count } = scanner.maskLines(lines);
        masked += count;
        yield bytes;
      } else {
        const { text, count } = scanner.mask(decode(lines));
        masked += count;
        yield count === 0 ? lines : encode(text);
      }
    }
  }
  const stored = await putTranscript(repo, masking());
  const transcript = { ...stored, media: isJsonLines ? "application/jsonl" : "text/plain" };
  try {
    const closed = await closeSession(workspace, session, { ...options, transcript });
    return { ...closed, transcript, masked };
  } catch (error) {
    const isNamed = await hub.countSessions({ transcript: stored.hash }) > 0;
    if (!isNamed) discardTranscript(repo, stored.hash);
    throw error;
  }
}

/** The last transcript that a session names, and its bytes. */
export async function readTranscript(
  workspace: Workspace,
  prefix: string,
): Promise<{ transcript: Transcript; bytes: ReadableStream<Uint8Array> }> {
  const id = await resolveId(workspace, "session", prefix);
  const transcript = (await workspace.hub.session(id))!.transcripts.at(-1);
  if (!transcript) {
    throw notFound(
      `session ${id} names no transcript`,
      "`waymark session close --transcript FILE` keeps one",
    );
  }
  if (isRedactedTranscript(workspace.repo, transcript.hash)) {
    throw notFound(`the transcript of session ${id} was deleted, as it held redacted text`);
  }
  if (workspace.syncs && transcriptSize(workspace.repo, transcript.hash) === null) {
    const { fetchTranscript } = await import("../../sync/transcripts.ts");
    await fetchTranscript(workspace, id, transcript.hash);
  }
  const bytes = openTranscript(workspace.repo, transcript.hash);
  if (bytes) return { transcript, bytes };
  throw notFound(
    `the transcript ${transcript.hash} is not kept here`,
    "where the session was closed, `waymark hub sync --transcripts` sends it to the hub",
  );
}

/** The same bytes in batches that end at a line's end, so that no secret is cut in two. */
async function* wholeLines(chunks: Chunks): AsyncGenerator<Uint8Array> {
  let held: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    const end = size < BATCH_BYTES ? 0 : chunk.lastIndexOf(NEWLINE) + 1;
    if (end === 0) {
      held.push(chunk);
      if (size <= MAX_TRANSCRIPT_LINE_BYTES) continue;
      throw failure(`a line of the transcript is over ${MAX_TRANSCRIPT_LINE_BYTES} bytes`);
    }
    yield concat([...held, chunk.subarray(0, end)]);
    held = [chunk.subarray(end)];
    size = held[0].length;
  }
  yield concat(held);
}
