/** Text for editing a user's file, which may not be UTF-8: what the edit keeps, keeps its bytes. */
import { concat, decode, encode } from "./bytes.ts";
import { readBytes } from "./files.ts";

/** No UTF-8 decodes to a lone surrogate, so those stand for the bytes above ASCII. */
const ESCAPED_BYTE = /([\udc80-\udcff])/u;
const ESCAPE_BASE = 0xdc00;

/** Bytes as text that `encodeExactly` turns back into them, a byte order mark aside. */
export function decodeExactly(bytes: Uint8Array): string {
  const text = decode(bytes);
  if (!text.includes("\ufffd")) return text;
  const codes = Array.from(bytes, (byte) => byte < 0x80 ? byte : ESCAPE_BASE + byte);
  return codes.map((code) => String.fromCharCode(code)).join("");
}

/** Text as UTF-8, but for the bytes that `decodeExactly` kept. */
export function encodeExactly(text: string): Uint8Array<ArrayBuffer> {
  return concat(
    text.split(ESCAPED_BYTE).map((part, index) =>
      index % 2 === 0 ? encode(part) : Uint8Array.of(part.charCodeAt(0) - ESCAPE_BASE)
    ),
  );
}

/** A file's text, to be edited and written back; `undefined` if there is no such file. */
export function readExactly(path: string): string | undefined {
  const bytes = readBytes(path);
  return bytes && decodeExactly(bytes);
}
