import { structuredPatch } from "diff";
import { decode } from "../../bytes.ts";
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

/** A file's text. */
export function textOf(objects: ObjectStore, entry: TreeEntry): string | Unshown {
  if (entry.mode === SUBMODULE_MODE) return `Submodule at ${entry.id}\n`;
  objects.prefetch([entry.id]);
  if ((objects.header(entry.id)?.size ?? 0) > MAX_SHOWN_FILE_BYTES) {
    return { why: "This file is too large to show." };
  }
  const { bytes } = objects.read(entry.id);
  return bytes.subarray(0, SNIFFED_BYTES).includes(0)
    ? { why: "This file is binary." }
    : decode(bytes);
}

/** A text's lines, without their ends. */
export function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\n$/, "").split("\n");
}

/** The changed lines of a file, with a few around each change. */
export function diffLines(objects: ObjectStore, change: FileChange): DiffLine[] | Unshown {
  const [before, after] = [change.before, change.after].map((entry) =>
    entry ? textOf(objects, entry) : ""
  );
  if (typeof before !== "string") return before;
  if (typeof after !== "string") return after;

  const options = { context: 3, maxEditLength: MAX_EDIT_LINES };
  const patch = before && after && structuredPatch("", "", before, after, "", "", options);
  if (!patch) {
    return [
      ...linesOf(before).map((text, at): DiffLine => ({ kind: "removed", old: at + 1, text })),
      ...linesOf(after).map((text, at): DiffLine => ({ kind: "added", new: at + 1, text })),
    ];
  }
  return patch.hunks.flatMap(({ oldStart, newStart, lines }) => {
    const gap: DiffLine[] = oldStart > 1 ? [{ kind: "gap", text: "⋯" }] : [];
    return gap.concat(lines.map((line): DiffLine => {
      const text = line.slice(1);
      if (line[0] === "+") return { kind: "added", new: newStart++, text };
      if (line[0] === "-") return { kind: "removed", old: oldStart++, text };
      if (line[0] === " ") return { kind: "same", old: oldStart++, new: newStart++, text };
      return { kind: "gap", text };
    }));
  });
}
