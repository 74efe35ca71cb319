import { sha512 } from "@noble/hashes/sha2.js";
import { encode } from "../../src/bytes.ts";

export const BASE62 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/** Random-looking text, the same for the same seed. Made here so that no source file holds a secret. */
export function randomText(seed: string, length: number, alphabet: string = BASE62): string {
  let text = "";
  for (let block = 0; text.length < length; block++) {
    for (const byte of sha512(encode(`${seed} ${block}`))) text += alphabet[byte % alphabet.length];
  }
  return text.slice(0, length);
}

/** A token in GitHub's shape that opens nothing. */
export function fakeToken(seed = "token"): string {
  return `ghp_${randomText(seed, 36)}`;
}
