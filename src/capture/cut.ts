import { decode, encode } from "../bytes.ts";

const MARK = "\n[cut short]";

/** The start of a text, in at most that many bytes of UTF-8, saying so if that is not all. */
export function cutTo(text: string, bytes: number): string {
  const encoded = encode(text);
  if (encoded.length <= bytes) return text.toWellFormed();
  const start = decode(encoded.subarray(0, Math.max(0, bytes - MARK.length)));
  return start.replace(/\ufffd$/, "") + MARK;
}
