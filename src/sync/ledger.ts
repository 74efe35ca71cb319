/**
 * What a remote held when it was last seen. This is a file and not a set of tracking refs, so that
 * it keeps no redacted object alive and costs stock git nothing. Losing it loses no record.
 *
 * After the version line, each line is `<id> <ref>`, with ` +` if the ref was first brought here
 * from this remote. A later line replaces an earlier one; the id `-` says that the ref was gone.
 * An empty line ends the part that was written whole. The text is searched, and parsed only as
 * far as it is asked about, so one ref among many thousands costs little.
 */
import { sha256 } from "@noble/hashes/sha2.js";
import { encode } from "../bytes.ts";
import { openInFolder, readText, remove, writeAll, writeAtomically } from "../files.ts";
import type { Oid } from "../git/hash.ts";
import { type Stamp, stampOf } from "../git/refs/stamp.ts";
import type { Repository } from "../git/repository.ts";

const HEADER = "waymark-ledger 1\n";
const ID = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/;

/** What may be appended, beyond the size of the whole part, before the file is written afresh. */
const SLACK_BYTES = 64 * 1024;

/** The ledger of the remote at one canonical URL. */
export class Ledger {
  /** The name of its file. */
  readonly id: string;
  readonly #path: string;
  #text?: string;
  #canAppend = false;

  constructor(repo: Pick<Repository, "commonDir">, url: string) {
    this.id = sha256(encode(url)).toHex().slice(0, 32);
    this.#path = `${repo.commonDir}/waymark/ledgers/${this.id}`;
  }

  /** The remote's refs whose names start with any of `prefixes`. */
  tips(prefixes: readonly string[] = ["refs/"]): Map<string, Oid> {
    const text = this.load();
    const tips = new Map<string, Oid>();
    for (const needle of prefixes.map((prefix) => ` ${prefix}`)) {
      for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + 1)) {
        const id = text.slice(text.lastIndexOf("\n", at) + 1, at);
        const end = text.indexOf("\n", at);
        const ref = text.slice(at + 1, text.startsWith(" +", end - 2) ? end - 2 : end);
        if (ID.test(id)) tips.set(ref, id);
        else tips.delete(ref);
      }
    }
    return tips;
  }

  /** The refs that did not exist here until they were fetched from this remote. */
  brought(): Set<string> {
    return new Set(this.load().matchAll(/ (refs\/\S+) \+$/gm).map(([, ref]) => ref));
  }

  /** Notes where refs now are on the remote; `null` for one that it no longer has. */
  note(changes: readonly (readonly [string, Oid | null])[], brought = false): void {
    if (changes.length === 0) return;
    const added = changes.map(([ref, id]) => lineOf(ref, id, brought)).join("");
    const text = this.#text = this.load() + added;
    const isBloated = text.length > 2 * text.indexOf("\n\n") + SLACK_BYTES;
    if (isBloated || !this.#canAppend) return this.#rewrite();
    using file = openInFolder(this.#path, { append: true, create: true });
    writeAll(file, encode(added));
  }

  /** Differs once any process has noted something. */
  stamp(): Stamp {
    return stampOf(this.#path);
  }

  /** Deletes the file. */
  discard(): void {
    remove(this.#path);
  }

  /** Reads the file, if that has not been done. */
  load(): string {
    if (this.#text !== undefined) return this.#text;
    const stored = readText(this.#path) ?? "";
    const isKnown = stored.startsWith(HEADER);
    this.#canAppend = isKnown && stored.endsWith("\n");
    return this.#text = isKnown ? stored.slice(0, stored.lastIndexOf("\n") + 1) : HEADER;
  }

  #rewrite(): void {
    const brought = this.brought();
    const lines = Array.from(this.tips(), ([ref, id]) => lineOf(ref, id, brought.has(ref)));
    this.#text = `${HEADER}${lines.join("")}\n`;
    writeAtomically(this.#path, this.#text, { durable: false });
    this.#canAppend = true;
  }
}

function lineOf(ref: string, id: Oid | null, brought: boolean): string {
  return `${id ?? "-"} ${ref}${brought ? " +" : ""}\n`;
}
