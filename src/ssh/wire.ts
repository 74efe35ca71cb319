import { concat, decode, encode, viewOf } from "../bytes.ts";
import { failure } from "../errors.ts";

/** Reads the fields of an SSH wire structure (RFC 4251, section 5) in order. */
export class WireReader {
  readonly #bytes: Uint8Array;
  readonly #subject: string;
  #offset = 0;

  /** `subject` names the structure in errors, as in "the public key". */
  constructor(bytes: Uint8Array, subject: string) {
    this.#bytes = bytes;
    this.#subject = subject;
  }

  take(length: number): Uint8Array {
    if (length > this.#bytes.length - this.#offset) throw failure(`${this.#subject} is cut short`);
    return this.#bytes.subarray(this.#offset, this.#offset += length);
  }

  uint32(): number {
    return viewOf(this.take(4)).getUint32(0);
  }

  /** A length-prefixed field, which the RFC calls a string. */
  bytes(): Uint8Array {
    return this.take(this.uint32());
  }

  text(): string {
    return decode(this.bytes());
  }

  /** Refuses anything left over, so that one value has one spelling. */
  end(): void {
    if (this.#offset < this.#bytes.length) throw failure(`${this.#subject} has trailing bytes`);
  }
}

/** A big-endian 32-bit integer. */
export function uint32(value: number): Uint8Array {
  return Uint8Array.of(value >>> 24, value >>> 16, value >>> 8, value);
}

/** The values in order, each behind its length. */
export function fields(...values: readonly (string | Uint8Array)[]): Uint8Array<ArrayBuffer> {
  return concat(values.flatMap((value) => {
    const bytes = typeof value === "string" ? encode(value) : value;
    return [uint32(bytes.length), bytes];
  }));
}

/** The bytes that base64 text spells. White space is passed over. */
export function fromBase64(text: string, subject: string): Uint8Array {
  try {
    return Uint8Array.fromBase64(text);
  } catch {
    throw failure(`${subject} is not valid base64`);
  }
}
