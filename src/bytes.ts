const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** Text as UTF-8. */
export function encode(text: string): Uint8Array<ArrayBuffer> {
  return encoder.encode(text);
}

/** UTF-8 as text. A leading byte order mark is dropped. */
export function decode(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** The chunks as one array. Takes an iterable, as there may be more than a call can spread. */
export function concat(chunks: Iterable<Uint8Array>): Uint8Array<ArrayBuffer> {
  const parts = Array.from(chunks);
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** A view for reading and writing the big-endian integers of binary formats. */
export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/**
 * A sum that any one changed byte changes, for bytes that start their buffer. It finds accidents, not
 * forgeries, and is some twenty times quicker than a hash in code that has just started.
 */
export function checksum(bytes: Uint8Array): number {
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
  let sum = bytes.length;
  for (let at = 0; at < words.length; at++) sum = (sum << 5) - sum + words[at] | 0;
  for (let at = words.byteLength; at < bytes.length; at++) sum = (sum << 5) - sum + bytes[at] | 0;
  return sum >>> 0;
}
