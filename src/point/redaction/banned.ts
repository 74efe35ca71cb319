/**
 * A redacted text is still in the agent's transcript, often in the very command that redacted it.
 * So the clone remembers enough to know the text again, though not the text, and later saves mask it.
 */
import { sha256 } from "@noble/hashes/sha2.js";
import * as z from "zod/mini";
import { decode, encode } from "../../bytes.ts";
import type { Repository } from "../../git/repository.ts";
import { once } from "../../once.ts";
import { eventOn } from "../events.ts";
import { readLocal, writeLocal } from "../local.ts";

/** Anything shorter is more likely a common word than a secret. */
const LEAST_LENGTH = 6;
const BASE = 0x01000193;

const bannedSchema = once(() =>
  z.object({
    version: z.literal(1),
    salt: z.string(),
    /** Of a text as a JSON line spells it: its length, a part of its rolling hash, and its digest. */
    texts: z.array(z.object({ length: z.int(), hint: z.int(), digest: z.string() })),
  })
);
type Banned = z.infer<ReturnType<typeof bannedSchema>>;

/** Has later saves in this clone mask a text. */
export function banText(repo: Repository, text: string): void {
  if (text.length < LEAST_LENGTH) return;
  const banned = readLocal(bannedSchema, pathOf(repo)) ??
    { version: 1, salt: crypto.randomUUID(), texts: [] };
  const once = JSON.stringify(text).slice(1, -1);
  for (const spelling of [once, JSON.stringify(once).slice(1, -1)]) {
    const bytes = encode(spelling);
    const digest = digestOf(banned.salt, bytes);
    if (banned.texts.some((known) => known.digest === digest)) continue;
    banned.texts.push({ length: bytes.length, hint: hintOf(bytes.reduce(rollIn, 0)), digest });
  }
  writeLocal(pathOf(repo), banned, { mode: 0o600 });
}

/** What gives the banned texts that a JSON object holds. */
export function bannedTextFinder(repo: Repository): (json: Uint8Array) => string[] {
  const banned = readLocal(bannedSchema, pathOf(repo));
  if (!banned) return () => [];
  return (json) => {
    const spelled = inOurSpelling(json);
    return banned.texts.flatMap((text) => find(spelled, text, banned.salt) ?? [])
      .map((spelling): string => JSON.parse(`"${spelling}"`));
  };
}

/** Some encoders write `\u00fc`, `\u0026` or `\/` for characters that need no escape. */
function inOurSpelling(json: Uint8Array): Uint8Array {
  const text = decode(json);
  return /\\[u/]/.test(text) ? encode(JSON.stringify(eventOn(text) ?? text)) : json;
}

/** Rabin-Karp: each window's hash comes from the last one's, and only a likely one is digested. */
function find(line: Uint8Array, text: Banned["texts"][0], salt: string): string | undefined {
  const { length, hint, digest } = text;
  if (line.length < length) return undefined;
  let oldestWeight = 1;
  for (let n = 0; n < length; n++) oldestWeight = Math.imul(oldestWeight, BASE);
  for (let end = 1, hash = 0; end <= line.length; end++) {
    hash = rollIn(hash, line[end - 1]);
    if (end > length) hash = hash - Math.imul(line[end - 1 - length], oldestWeight) | 0;
    if (end < length || hintOf(hash) !== hint) continue;
    const window = line.subarray(end - length, end);
    if (digestOf(salt, window) === digest) return decode(window);
  }
}

function rollIn(hash: number, byte: number): number {
  return Math.imul(hash, BASE) + byte | 0;
}

function hintOf(hash: number): number {
  return hash >>> 16;
}

function digestOf(salt: string, bytes: Uint8Array): string {
  return sha256.create().update(encode(salt)).update(bytes).digest().toHex();
}

function pathOf({ commonDir }: Repository): string {
  return `${commonDir}/point/banned.json`;
}
