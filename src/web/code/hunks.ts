import { structuredPatch } from "diff";
import { decode, encode } from "../../bytes.ts";
import type { ObjectStore } from "../../git/objects/store.ts";
import { SUBMODULE_MODE, type TreeEntry } from "../../git/tree.ts";
import type { FileChange } from "../../git/tree_changes.ts";
import { MAX_EDIT_LINES, MAX_SHOWN_FILE_BYTES } from "../limits.ts";

/** One row of a diff. It has the line's number on each side that the line is on. */
export interface DiffLine {
  readonly kind: "same" | "added" | "removed" | "gap";
  readonly old?: number;
  readonly new?: number;
  readonly text: string;
}

/** Why a file's content is not shown. */
export interface Unshown {
  readonly why: string;
}

/** Git takes a file for binary if there is a NUL this near its start. */
const SNIFFED_BYTES = 8_000;

/** Gives each byte a character of its own, so texts are equal only where their bytes are. */
const byByte = new TextDecoder("latin1");

/** A text file's bytes. */
export function contentOf(objects: ObjectStore, entry: TreeEntry): Uint8Array | Unshown {
  if (entry.mode === SUBMODULE_MODE) return encode(`Submodule at ${entry.id}\n`);
  objects.prefetch([entry.id]);
  if ((objects.header(entry.id)?.size ?? 0) > MAX_SHOWN_FILE_BYTES) {
    return { why: "This file is too large to show." };
  }
  const { bytes } = objects.read(entry.id);
  return bytes.subarray(0, SNIFFED_BYTES).includes(0) ? { why: "This file is binary." } : bytes;
}

/** A file's lines, without their ends. */
export function linesOf(content: Uint8Array): string[] {
  return content.length === 0 ? [] : decode(content).replace(/\n$/, "").split("\n");
}

/** The changed lines of a file, with a few around each change. Like git, it compares bytes. */
export function diffLines(objects: ObjectStore, change: FileChange): DiffLine[] | Unshown {
  const [before, after] = [change.before, change.after].map((entry) =>
    entry ? contentOf(objects, entry) : new Uint8Array()
  );
  if ("why" in before) return before;
  if ("why" in after) return after;

  const [oldLines, newLines] = [before, after].map(linesOf);
  const removed = (at: number): DiffLine => ({ kind: "removed", old: at, text: oldLines[at - 1] });
  const added = (at: number): DiffLine => ({ kind: "added", new: at, text: newLines[at - 1] });
  const options = { context: 3, maxEditLength: MAX_EDIT_LINES };
  const patch = before.length > 0 && after.length > 0 &&
    structuredPatch("", "", byByte.decode(before), byByte.decode(after), "", "", options);
  if (!patch) {
    return [...oldLines.map((_, at) => removed(at + 1)), ...newLines.map((_, at) => added(at + 1))];
  }
  return patch.hunks.flatMap(({ oldStart, newStart, lines }) => {
    const gap: DiffLine[] = oldStart > 1 ? [{ kind: "gap", text: "⋯" }] : [];
    return gap.concat(lines.map((line): DiffLine => {
      if (line[0] === "+") return added(newStart++);
      if (line[0] === "-") return removed(oldStart++);
      if (line[0] === " ") return { ...added(newStart++), kind: "same", old: oldStart++ };
      return { kind: "gap", text: line.slice(1) };
    }));
  });
}
