/** The messages of a push (gitprotocol-pack): the client's commands and the server's report. */
import { concat } from "../../bytes.ts";
import { misuse } from "../../errors.ts";
import type { HashKind, Oid } from "../hash.ts";
import type { RefUpdate } from "../refs/store.ts";
import { MAX_PUSH_REFS, MAX_REQUEST_BYTES } from "./limits.ts";
import { FLUSH, packetLines, type PacketReader } from "./pkt_line.ts";
import { checkObjectFormat, malformed, parseId } from "./request.ts";
import { onBand } from "./side_band.ts";

/** Keeps a line of the report, with the longest ref name, well inside one packet. */
const MAX_REASON_LENGTH = 4000;

export interface PushRequest {
  readonly updates: readonly RefUpdate[];
  readonly capabilities: readonly string[];
}

/** What became of a push. */
export interface PushReport {
  /** Each ref, and why it was refused if it was. */
  readonly refs: readonly { readonly name: string; readonly reason?: string }[];
  /** Lines for the person who pushed. */
  readonly notes: readonly string[];
}

/** Reads the commands, and leaves the reader at the pack. Git's probe of a server has none. */
export async function readPush(reader: PacketReader, hash: HashKind): Promise<PushRequest> {
  const { lines, end } = await reader.section(MAX_REQUEST_BYTES);
  if (end !== "flush") throw malformed("stops early");
  // A shallow client lists where its history ends. Whether that matters shows in the connectivity.
  const commands = lines.filter((line) => !line.startsWith("shallow "));
  if (commands.length > MAX_PUSH_REFS) {
    throw misuse(`a push may change at most ${MAX_PUSH_REFS} refs`, "push them in several goes");
  }
  const capabilities = commands[0]?.split("\0")[1]?.split(" ") ?? [];
  checkObjectFormat(hash, capabilities);

  const idOrNull = (text: string): Oid | null => text === hash.zero ? null : parseId(hash, text);
  const updates = commands.map((line) => {
    const [, from, to, name] = /^(\w+) (\w+) ([^\0\n]{1,4096})(\0|$)/.exec(line) ?? [];
    if (name === undefined) throw malformed("has a line that is no ref command", line);
    return { name, from: idOrNull(from), to: idOrNull(to) };
  });
  if (new Set(updates.map(({ name }) => name)).size < updates.length) {
    throw malformed("changes one ref twice");
  }
  return { updates, capabilities };
}

/**
 * The report, in the form that the client's capabilities ask for. Even a bad pack is reported by ref:
 * after any other `unpack` line, some clients show no reason at all.
 */
export function encodeReport(
  { capabilities }: PushRequest,
  { refs, notes }: PushReport,
): Uint8Array {
  const status = [
    "unpack ok",
    ...refs.map(({ name, reason }) => reason ? `ng ${name} ${printable(reason)}` : `ok ${name}`),
  ];
  const report = concat(capabilities.includes("report-status") ? [packetLines(status), FLUSH] : []);
  if (!capabilities.includes("side-band-64k")) return report;
  const text = notes.map((note) => `${printable(note)}\n`).join("");
  return concat([onBand("progress", text), onBand("data", report), FLUSH]);
}

/** Text that may quote a record or a file name, made safe for a packet and for a terminal. */
export function printable(text: string): string {
  return text.slice(0, MAX_REASON_LENGTH).replace(/\p{Cc}+/gu, " ");
}
