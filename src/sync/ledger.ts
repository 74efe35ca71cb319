/**
 * What a remote held when it was last seen. This is a file and not a set of tracking refs, so that
 * it keeps no redacted object alive and costs stock git nothing. Losing it loses no record.
 *
 * After the version line, each line is `<id> <ref>`, with ` +` if the ref was first brought here
 * from this remote. A later line replaces an earlier one; the id `-` says that the ref was gone.
 */
import { sha256 } from "@noble/hashes/sha2.js";
import { encode } from "../bytes.ts";
import { openInFolder, readText, remove, writeAll, writeAtomically } from "../files.ts";
import type { Oid } from "../git/hash.ts";
import type { Repository } from "../git/repository.ts";

const HEADER = "waymark-ledger 1\n";
const LINE = /^([0-9a-f]{40}|[0-9a-f]{64}|-) (refs\/\S+)( \+)?\n/gm;

/** Replaced lines that may pile up before the file is written afresh. */
const SLACK_LINES = 1000;

/** The ledger of the remote at one canonical URL. */
export class Ledger {
  readonly #path: string;
  readonly #tips = new Map<string, Oid>();
  readonly #brought = new Set<string>();
  #lines = 0;
  #canAppend: boolean;

  constructor(repo: Pick<Repository, "commonDir">, url: string) {
    this.#path = `${repo.commonDir}/waymark/ledgers/${sha256(encode(url)).toHex().slice(0, 32)}`;
    const text = readText(this.#path) ?? "";
    this.#canAppend = text.startsWith(HEADER) && text.endsWith("\n");
    if (!text.startsWith(HEADER)) return;
    for (const [, id, ref, brought] of text.matchAll(LINE)) this.#set(ref, id, Boolean(brought));
  }

  /** The remote's refs. */
  get tips(): ReadonlyMap<string, Oid> {
    return this.#tips;
  }

  /** The refs that did not exist here until they were fetched from this remote. */
  get brought(): ReadonlySet<string> {
    return this.#brought;
  }

  /** Notes where refs are on the remote; `null` for one that it does not have. */
  note(seen: Iterable<readonly [string, Oid | null]>, brought = false): void {
    let added = "";
    for (const [ref, id] of seen) {
      if (!brought && id === (this.#tips.get(ref) ?? null)) continue;
      this.#set(ref, id ?? "-", brought);
      added += this.#lineOf(ref);
    }
    if (added === "") return;
    if (!this.#canAppend || this.#lines > 2 * this.#tips.size + SLACK_LINES) return this.#rewrite();
    using file = openInFolder(this.#path, { append: true, create: true });
    writeAll(file, encode(added));
  }

  /** Deletes the file. */
  discard(): void {
    remove(this.#path);
  }

  #set(ref: string, id: string, brought: boolean): void {
    if (id === "-") this.#tips.delete(ref);
    else this.#tips.set(ref, id);
    if (brought) this.#brought.add(ref);
    this.#lines++;
  }

  #lineOf(ref: string): string {
    return `${this.#tips.get(ref) ?? "-"} ${ref}${this.#brought.has(ref) ? " +" : ""}\n`;
  }

  #rewrite(): void {
    const lines = Array.from(this.#tips.keys(), (ref) => this.#lineOf(ref));
    writeAtomically(this.#path, HEADER + lines.join(""), { durable: false });
    this.#lines = lines.length;
    this.#canAppend = true;
  }
}
