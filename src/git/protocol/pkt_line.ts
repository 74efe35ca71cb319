/** Git's packet framing (gitprotocol-common): four hex digits of length, themselves included. */
import { concat, decode, encode } from "../../bytes.ts";
import { failure, WaymarkError } from "../../errors.ts";

const PREFIX_BYTES = 4;

/** The most that one packet can carry. */
export const MAX_PAYLOAD_BYTES = 65_516;

/** Ends a message. */
export const FLUSH: Uint8Array = encode("0000");

/** Separates the sections of a protocol v2 message. */
export const DELIMITER: Uint8Array = encode("0001");

/** The packets that carry nothing, by their length field. */
const MARKERS = ["flush", "delimiter", "response-end"] as const;

/** A packet that carries nothing. */
export type Marker = typeof MARKERS[number];

/** The packets up to a marker, as text. */
export interface Section {
  readonly lines: string[];
  /** What ended it; `end` is the end of the input. */
  readonly end: Marker | "end";
}

/** The other side did not keep to the framing. */
export class BadPackets extends WaymarkError {
  constructor(message: string, hint?: string) {
    super("failed", message, hint);
  }
}

/** The length field of a packet that carries this many bytes. */
export function lengthPrefix(payloadBytes: number): string {
  if (payloadBytes > MAX_PAYLOAD_BYTES) {
    throw failure(`a line of ${payloadBytes} bytes is too long for git's protocol`);
  }
  return (payloadBytes + PREFIX_BYTES).toString(16).padStart(PREFIX_BYTES, "0");
}

/** A packet for each line, with its newline added. No flush follows. */
export function packetLines(lines: readonly string[]): Uint8Array {
  return encode(lines.map((line) => `${lengthPrefix(utf8Length(line) + 1)}${line}\n`).join(""));
}

function utf8Length(text: string): number {
  return /[\u0080-\uffff]/.test(text) ? encode(text).length : text.length;
}

/** Reads packets from chunks that may be cut anywhere. */
export class PacketReader {
  readonly #chunks: AsyncIterator<Uint8Array> | Iterator<Uint8Array>;
  #buffer: Uint8Array = new Uint8Array();
  #position = 0;

  constructor(source: AsyncIterable<Uint8Array> | Iterable<Uint8Array>) {
    this.#chunks = Symbol.asyncIterator in source
      ? source[Symbol.asyncIterator]()
      : source[Symbol.iterator]();
  }

  /** The next packet, or `end` if the input ends between packets. */
  async next(): Promise<Uint8Array | Marker | "end"> {
    while (true) {
      const found = this.#take();
      if (found !== undefined) return found;
      if (!await this.#fill()) return "end";
    }
  }

  /** The lines up to the next marker, less their newlines. Refuses more than `maxBytes` of them. */
  async section(maxBytes = Infinity): Promise<Section> {
    const lines: string[] = [];
    let bytes = 0;
    while (true) {
      const found = this.#take() ?? await this.next();
      if (typeof found === "string") return { lines, end: found };
      bytes += PREFIX_BYTES + found.length;
      if (bytes > maxBytes) {
        throw new BadPackets(
          `the git message is longer than ${maxBytes} bytes`,
          "send fewer refs at once",
        );
      }
      lines.push(lineOf(found));
    }
  }

  /** Everything not yet read, unframed: the pack that follows a push's commands. */
  async *rest(): AsyncGenerator<Uint8Array> {
    const unread = this.#buffer.subarray(this.#position);
    this.#position = this.#buffer.length;
    if (unread.length > 0) yield unread;
    for (let chunk = await this.#chunks.next(); !chunk.done; chunk = await this.#chunks.next()) {
      yield chunk.value;
    }
  }

  /** The next packet, if all of it has arrived. */
  #take(): Uint8Array | Marker | undefined {
    const start = this.#position;
    if (this.#buffer.length - start < PREFIX_BYTES) return undefined;
    const length = parseLength(this.#buffer, start);
    if (length < PREFIX_BYTES) {
      this.#position += PREFIX_BYTES;
      return MARKERS[length];
    }
    if (this.#buffer.length - start < length) return undefined;
    this.#position += length;
    return this.#buffer.subarray(start + PREFIX_BYTES, start + length);
  }

  /** Buffers at least the rest of the packet begun. False if the input ends before one begins. */
  async #fill(): Promise<boolean> {
    const unread = this.#buffer.subarray(this.#position);
    const needed = unread.length < PREFIX_BYTES ? PREFIX_BYTES : parseLength(unread, 0);
    const parts = unread.length > 0 ? [unread] : [];
    for (let size = unread.length; size < needed;) {
      const chunk = await this.#chunks.next();
      if (chunk.done && size === 0) return false;
      if (chunk.done) throw new BadPackets("the connection ended in the middle of a git packet");
      parts.push(chunk.value);
      size += chunk.value.length;
    }
    this.#buffer = parts.length === 1 ? parts[0] : concat(parts);
    this.#position = 0;
    return true;
  }
}

/** A packet's text, less the newline that senders may leave out. */
export function lineOf(payload: Uint8Array): string {
  return decode(payload.at(-1) === 0x0a ? payload.subarray(0, -1) : payload);
}

function parseLength(bytes: Uint8Array, at: number): number {
  const digits = String.fromCharCode(bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]);
  const length = /^[0-9a-f]{4}$/i.test(digits) ? parseInt(digits, 16) : NaN;
  const isMarker = length < MARKERS.length;
  if (isMarker || (length >= PREFIX_BYTES && length <= MAX_PAYLOAD_BYTES + PREFIX_BYTES)) {
    return length;
  }
  throw new BadPackets(`not git's protocol: ${JSON.stringify(digits)} is no packet length`);
}
