/**
 * A Point's sieve has two bits set for every four characters in a row in it, so a search reads
 * only the Points that may hold its words. A search makes the sieves of the Points that it reads.
 */
import { encode } from "../../bytes.ts";
import { unseal } from "../../cache/seal.ts";
import type { Oid } from "../../git/hash.ts";
import type { PointSummary } from "../read.ts";
import { scan, type Stretch } from "./scan.ts";
import type { CatalogStore } from "./store.ts";

const GRAM = 4;
const MOST_SIEVE_BYTES = 64 * 1024;
const MOST_GRAMS_ASKED = 16;

/** A Point that may hold a text. */
export interface Candidate extends PointSummary {
  readonly hasSieve: boolean;
}

/** The Points of a stretch, newest first, less those that surely lack the text. */
export function sift(store: CatalogStore, text: string, stretch: Stretch): Generator<Candidate> {
  const grams = new Set<number>();
  forEachGram(encode(text), (hash) => grams.add(hash));
  const tests = [...grams].slice(0, MOST_GRAMS_ASKED).map((hash) => {
    const byte = `unicode(substr(sieve, (${hash & 0xffff} & length(sieve) - 1) + 1, 1))`;
    return `${byte} & ${bitsOf(hash)} = ${bitsOf(hash)}`;
  });
  return scan(store, {
    table: "points LEFT JOIN point_sieves USING (rank, id)",
    column: "(sieve NOT NULL) || summary",
    where: `sieve IS NULL OR ${["TRUE", ...tests].join(" AND ")}`,
    parse: (row) => ({ ...unseal<PointSummary>(row.slice(1)), hasSieve: row[0] === "1" }),
  }, stretch);
}

/** The sieve of a Point's title and conversation. */
export function sieveOf(title: string, session: Uint8Array): Uint8Array {
  // A text's vocabulary grows more slowly than its length.
  const wanted = Math.min(8 * (session.length + title.length + 1) ** 0.6, MOST_SIEVE_BYTES);
  const sieve = new Uint8Array(2 ** Math.round(Math.log2(wanted)));
  const mask = sieve.length - 1;
  for (const bytes of [encode(title), session]) {
    forEachGram(bytes, (hash) => sieve[hash & mask] |= bitsOf(hash));
  }
  return sieve;
}

/** Keeps sieves, but not that of a Point which has been redacted meanwhile. */
export function keepSieves(store: CatalogStore, sieves: ReadonlyMap<Oid, Uint8Array>): void {
  if (sieves.size === 0) return;
  const sql = "INSERT OR IGNORE INTO point_sieves SELECT rank, id, ? FROM points WHERE id = ?";
  store.ask((database) =>
    database.transaction(() => sieves.forEach((sieve, id) => database.run(sql, sieve, id)))
  );
}

/** Only ASCII letters, digits and spaces count, as JSON may spell any other character as an escape. */
function forEachGram(bytes: Uint8Array, visit: (hash: number) => void): void {
  for (let at = 0, gram = 0, length = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    const lower = byte | 0x20;
    const isPlain = (lower >= 0x61 && lower <= 0x7a) || (byte >= 0x30 && byte <= 0x39);
    length = isPlain || byte === 0x20 ? length + 1 : 0;
    gram = gram << 8 | lower;
    if (length < GRAM) continue;
    const mixed = Math.imul(gram, 0x9e3779b1);
    visit((mixed ^ mixed >>> 16) & 0x3fffffff);
  }
}

/** The top bit stays clear, as SQLite can read a byte only as a character. */
function bitsOf(hash: number): number {
  return 1 << (hash >>> 16 & 0x7f) % 7 | 1 << (hash >>> 23) % 7;
}
