import { decode, encode } from "../bytes.ts";
import { CUT_SHORT } from "../hub/names.ts";

/** The start of a text, in at most that many bytes of UTF-8, saying so if that is not all. */
export function cutTo(text: string, bytes: number): string {
  const encoded = encode(text);
  if (encoded.length <= bytes) return text.toWellFormed();
  const start = decode(encoded.subarray(0, Math.max(0, bytes - CUT_SHORT.length)));
  return start.replace(/\ufffd$/, "") + CUT_SHORT;
}
