import { diffLines } from "diff";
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
 * Merges three versions of a text file, or gives `undefined` where their changes collide or are
 * too many.
 *
 * isomorphic-git reads files as UTF-8 and drops lone carriage returns, so it is handed a number
 * for each distinct line, and the merged numbers are turned back into the very same bytes.
 */
export async function mergeLines(sides: Sides<Uint8Array>): Promise<Uint8Array | undefined> {
  const split = [sides.base, sides.ours, sides.theirs].map(splitLines);
  if (split.some(({ length }) => length > MAX_MERGED_LINES)) return undefined;
  const lines: Uint8Array[] = [];
  const numbers = new Map<string, number>();

  function numbered(side: readonly Uint8Array[]): string {
    return side.map((line) => {
      const key = line.toBase64();
      if (!numbers.has(key)) numbers.set(key, lines.push(line) - 1);
      return `${numbers.get(key)}\n`;
    }).join("");
  }

  const [base, ours, theirs] = split.map(numbered);
  const bounded = { maxEditLength: MAX_MERGED_LINE_CHANGES };
  if (!diffLines(base, ours, bounded) || !diffLines(base, theirs, bounded)) return undefined;

  const merged = await mergeTexts({ base, ours, theirs });
  if (merged === undefined) return undefined;
  return concat(merged.split("\n").filter(Boolean).map((number) => lines[Number(number)]));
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

/** isomorphic-git merges commits only, so each text becomes one, in a repository held in memory. */
async function mergeTexts(texts: Sides<string>): Promise<string | undefined> {
  const git = await import("isomorphic-git");
  const repo = { fs: memoryFs(), dir: "/", gitdir: "/.git" };

  async function commit(text: string, parent: string[]): Promise<string> {
    const oid = await git.writeBlob({ ...repo, blob: encode(text) });
    const entry = { mode: "100644", path: FILE, oid, type: "blob" } as const;
    const tree = await git.writeTree({ ...repo, tree: [entry] });
    const fields = { tree, parent, message: FILE, author: NOBODY, committer: NOBODY };
    return git.writeCommit({ ...repo, commit: fields });
  }

  const base = await commit(texts.base, []);
  const ours = await commit(texts.ours, [base]);
  const theirs = await commit(texts.theirs, [base]);
  try {
    const merge = await git.merge({ ...repo, ours, theirs, author: NOBODY, noUpdateBranch: true });
    const { blob } = await git.readBlob({ ...repo, oid: merge.oid ?? ours, filepath: FILE });
    return decode(blob);
  } catch (error) {
    if (error instanceof git.Errors.MergeConflictError) return undefined;
    throw error;
  }
}
