import type { HashKind, Oid } from "../hash.ts";
import { MAX_REQUEST_BYTES } from "./limits.ts";
import type { PacketReader } from "./pkt_line.ts";
import { checkObjectFormat, malformed, parseId } from "./request.ts";

/** How much history a shallow fetch asks for. */
export interface Deepen {
  depth?: number;
  /** Seconds since 1970. */
  since?: number;
  /** Refs whose history is to be left out. */
  readonly not: string[];
}

/** One round of a fetch, in either version of the protocol. */
export interface FetchRequest {
  readonly version: 0 | 2;
  readonly wants: Oid[];
  readonly haves: Oid[];
  /** The commits whose parents the client lacks. */
  readonly shallows: Oid[];
  deepen?: Deepen;
  filter?: string;
  /** Capabilities, and arguments without a value, such as `thin-pack` and `done`. */
  readonly flags: string[];
}

/** A protocol v2 request. */
export interface Command {
  readonly name: string;
  readonly capabilities: readonly string[];
  readonly args: readonly string[];
}

/** A shallow v0 client first asks where its history will end, and only then negotiates. */
export const ONLY_SHALLOW = "only-shallow";

const V2_FLAGS =
  /^(done|thin-pack|no-progress|include-tag|ofs-delta|deepen-relative|wait-for-done)$/;

/** Reads a protocol v2 request; `undefined` if it is the empty one. */
export async function readCommand(
  reader: PacketReader,
  hash: HashKind,
): Promise<Command | undefined> {
  const { lines: capabilities, end } = await reader.section(MAX_REQUEST_BYTES);
  if (capabilities.length === 0 && end === "flush") return undefined;
  const rest = end === "delimiter" ? await reader.section(MAX_REQUEST_BYTES) : { lines: [], end };
  if (rest.end !== "flush") throw malformed("stops early");
  checkObjectFormat(hash, capabilities);
  const name = capabilities.find((line) => line.startsWith("command="))?.slice("command=".length);
  if (name === undefined) throw malformed("names no command");
  return { name, capabilities, args: rest.lines };
}

/** The arguments of a v2 `fetch` command. */
export function parseFetchV2({ capabilities, args }: Command, hash: HashKind): FetchRequest {
  const request = emptyRequest(2, capabilities);
  for (const line of args) {
    if (V2_FLAGS.test(line)) request.flags.push(line);
    else takeLine(request, line, hash);
  }
  return request;
}

/** Reads a v0 request: wants, a flush, then haves up to a flush or `done`. */
export async function readFetchV0(reader: PacketReader, hash: HashKind): Promise<FetchRequest> {
  const { lines: [first, ...others], end } = await reader.section(MAX_REQUEST_BYTES);
  if (end !== "flush") throw malformed("stops early");
  if (first === undefined) return emptyRequest(0, []);
  const [word, id, ...capabilities] = first.split(" ");
  checkObjectFormat(hash, capabilities);
  const request = emptyRequest(0, capabilities);
  for (const line of [`${word} ${id}`, ...others]) takeLine(request, line, hash);

  const negotiation = await reader.section(MAX_REQUEST_BYTES);
  if (negotiation.lines.length === 0 && negotiation.end === "end") request.flags.push(ONLY_SHALLOW);
  for (const line of negotiation.lines) {
    if (line === "done") request.flags.push(line);
    else takeLine(request, line, hash);
  }
  return request;
}

function emptyRequest(version: 0 | 2, capabilities: readonly string[]): FetchRequest {
  return { version, wants: [], haves: [], shallows: [], flags: [...capabilities] };
}

function takeLine(request: FetchRequest, line: string, hash: HashKind): void {
  const space = line.indexOf(" ");
  const [word, value] = [line.slice(0, space), line.slice(space + 1)];
  const number = (): number => {
    if (!/^\d{1,15}$/.test(value)) throw malformed("has a bad number", line);
    return Number(value);
  };
  const deepen = (): Deepen => request.deepen ??= { not: [] };

  if (space < 0) throw malformed("has an unknown line", line);
  if (word === "want") request.wants.push(parseId(hash, value));
  else if (word === "have") request.haves.push(parseId(hash, value));
  else if (word === "shallow") request.shallows.push(parseId(hash, value));
  else if (word === "filter") request.filter = value;
  else if (word === "deepen-since") deepen().since = number();
  else if (word === "deepen-not") deepen().not.push(value);
  else if (word !== "deepen") throw malformed("has an unknown line", line);
  else if (number() > 0) deepen().depth = number();
}
