import { diffArrays } from "diff";
import { concat, decode, encode } from "../../bytes.ts";
import { MAX_MERGED_LINE_CHANGES, MAX_MERGED_LINES } from "../limits.ts";
import { memoryFs } from "./memory_fs.ts";

/** One thing as the common ancestor had it, and as each side left it. */
export interface Sides<T> {
  readonly base: T;
  readonly ours: T;
  readonly theirs: T;
}

const NEWLINE = 0x0a;
const FILE = "file";
const NOBODY = { name: "merge", email: "merge@localhost", timestamp: 0, timezoneOffset: 0 };

/**
 * Merges three versions of a text file, or gives `undefined` where their changes collide, are
 * too many, or could be placed in more than one way.
 *
 * isomorphic-git reads files as UTF-8 and drops lone carriage returns, so it is handed a number
 * for each distinct line, and the merged numbers are turned back into the very same bytes.
 */
export async function mergeLines(sides: Sides<Uint8Array>): Promise<Uint8Array | undefined> {
  const split = [sides.base, sides.ours, sides.theirs].map(splitLines);
  if (split.some(({ length }) => length > MAX_MERGED_LINES)) return undefined;
  const lines: Uint8Array[] = [];
  const numbers = new Map<string, number>();

  function numbered(side: readonly Uint8Array[]): number[] {
    return side.map((line) => {
      const key = line.toBase64();
      if (!numbers.has(key)) numbers.set(key, lines.push(line) - 1);
      return numbers.get(key)!;
    });
  }

  const [base, ours, theirs] = split.map(numbered);
  const bounded = { maxEditLength: MAX_MERGED_LINE_CHANGES };
  if (!diffArrays(base, ours, bounded) || !diffArrays(base, theirs, bounded)) return undefined;

  // Among repeated lines a diff has to guess which one changed, and a wrong guess can drop a side's
  // change unseen. Read from the end, it guesses the other way.
  const merged = await mergeNumbers({ base, ours, theirs });
  const mirrored = merged && await mergeNumbers({
    base: base.toReversed(),
    ours: ours.toReversed(),
    theirs: theirs.toReversed(),
  });
  if (!mirrored || mirrored.toReversed().join() !== merged.join()) return undefined;
  return concat(merged.map((number) => lines[number]));
}

/** Stops once it is past the limit. */
function splitLines(content: Uint8Array): Uint8Array[] {
  const lines: Uint8Array[] = [];
  for (let start = 0; start < content.length && lines.length <= MAX_MERGED_LINES;) {
    const end = content.indexOf(NEWLINE, start) + 1 || content.length;
    lines.push(content.subarray(start, end));
    start = end;
  }
  return lines;
}

/** isomorphic-git merges commits only, so each list becomes one, in a repository held in memory. */
async function mergeNumbers(lists: Sides<readonly number[]>): Promise<number[] | undefined> {
  const git = await import("isomorphic-git");
  const repo = { fs: memoryFs(), dir: "/", gitdir: "/.git" };

  async function commit(list: readonly number[], parent: string[]): Promise<string> {
    const text = list.map((number) => `${number}\n`).join("");
    const oid = await git.writeBlob({ ...repo, blob: encode(text) });
    const entry = { mode: "100644", path: FILE, oid, type: "blob" } as const;
    const tree = await git.writeTree({ ...repo, tree: [entry] });
    const fields = { tree, parent, message: FILE, author: NOBODY, committer: NOBODY };
    return git.writeCommit({ ...repo, commit: fields });
  }

  const base = await commit(lists.base, []);
  const ours = await commit(lists.ours, [base]);
  const theirs = await commit(lists.theirs, [base]);
  try {
    const merge = await git.merge({ ...repo, ours, theirs, author: NOBODY, noUpdateBranch: true });
    const { blob } = await git.readBlob({ ...repo, oid: merge.oid ?? ours, filepath: FILE });
    return decode(blob).split("\n").filter(Boolean).map(Number);
  } catch (error) {
    if (error instanceof git.Errors.MergeConflictError) return undefined;
    throw error;
  }
}
