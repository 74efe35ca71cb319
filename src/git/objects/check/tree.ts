import { decode } from "../../../bytes.ts";
import type { HashKind, Oid } from "../../hash.ts";
import { FILE_MODE, SUBMODULE_MODE, SYMLINK_MODE, TREE_MODE } from "../../tree.ts";
import { KIND_BITS, TreeCursor } from "../tree_cursor.ts";
import type { Fault } from "./fault.ts";

const SLASH = 0x2f;
const FILE_KIND = FILE_MODE & KIND_BITS;

/** The bytes without which no name is dangerous: 1 anywhere in it, 2 at its start. */
const SUSPECT = new Uint8Array(256);
for (const byte of [SLASH, 0x5c, 0x7e]) SUSPECT[byte] = 1;
for (const byte of [0, 0x2e, 0xe2, 0xef]) SUSPECT[byte] = 2;

/** macOS ignores these code points in a file name. */
const IGNORED_BY_HFS = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;
// Windows drops final dots and spaces, reads `:` and `\` as separators, and has short names.
const DOT_GIT = /(^|\\)(\.git|git~1)[. ]*($|[:\\])/i;
const DOT_GITMODULES =
  /(^|\\)(\.gitmodules|gitmod~[1-4]|(?=.{8}(?!\d))(g(i(7(e(ba?)?)?)?)?)?~[1-9]\d*)[. ]*($|:)/i;

export interface TreeVisitor {
  entry(cursor: TreeCursor): void;
  /** A blob that a checkout would read as `.gitmodules`. */
  gitmodules(id: Oid): void;
}

/** Shows each entry to the visitor, and returns the first fault. */
export function checkTree(
  bytes: Uint8Array,
  hash: HashKind,
  visitor: TreeVisitor,
): Fault | undefined {
  const cursor = new TreeCursor(bytes, hash);
  let start = 0;
  let end = 0;
  let wasTree = false;
  let mayRepeat = false;
  while (cursor.next()) {
    const { nameStart, nameEnd, type } = cursor;
    const fault = checkEntry(cursor, hash, visitor);
    if (fault) return fault;
    visitor.entry(cursor);

    // A folder sorts as if its name ended in a slash, so a file of the same name may lie further up.
    let shared = 0;
    while (start + shared < end && bytes[start + shared] === bytes[nameStart + shared]) shared++;
    const isPrefix = nameStart + shared === nameEnd;
    const before = start + shared < end ? bytes[start + shared] : wasTree ? SLASH : 0;
    const after = !isPrefix ? bytes[nameStart + shared] : type === "tree" ? SLASH : 0;
    if (before > after) return { name: "treeNotSorted", detail: "its entries are out of order" };
    mayRepeat ||= isPrefix;
    start = nameStart;
    end = nameEnd;
    wasTree = type === "tree";
  }
  if (!cursor.isWhole()) return { name: "badTree", detail: "an entry is malformed" };
  if (mayRepeat && repeatsName(bytes, hash)) {
    return { name: "duplicateEntries", detail: "two of its entries have one name" };
  }
}

function checkEntry(cursor: TreeCursor, hash: HashKind, visitor: TreeVisitor): Fault | undefined {
  const { bytes, nameStart, nameEnd, idStart } = cursor;
  const kind = cursor.mode & KIND_BITS;
  if (
    kind !== FILE_KIND && kind !== TREE_MODE && kind !== SYMLINK_MODE && kind !== SUBMODULE_MODE
  ) {
    return { name: "badFilemode", detail: `${cursor.mode.toString(8)} is no file mode` };
  }
  if (cursor.view.getInt32(idStart) === 0 && cursor.id === hash.zero) {
    return { name: "nullSha1", detail: "an entry's id is all zeros" };
  }
  let suspect = SUSPECT[bytes[nameStart]];
  for (let at = nameStart; at < nameEnd; at++) suspect |= SUSPECT[bytes[at]] & 1;
  if (suspect === 0) return undefined;

  const name = decode(bytes.subarray(nameStart, nameEnd));
  const seen = name.replace(IGNORED_BY_HFS, "");
  const unsafe = (fault: string): Fault => (
    { name: fault, detail: `a checkout must not write ${JSON.stringify(name)}` }
  );
  if (name === "") return unsafe("emptyName");
  if (name === "." || name === "..") return unsafe(name === "." ? "hasDot" : "hasDotdot");
  if (name.includes("/")) return unsafe("fullPathname");
  if (DOT_GIT.test(seen)) return unsafe("hasDotgit");
  if (!DOT_GITMODULES.test(seen)) return undefined;
  if (kind !== FILE_KIND) {
    const fault = kind === SYMLINK_MODE ? "gitmodulesSymlink" : "gitmodulesBlob";
    return { name: fault, detail: `${JSON.stringify(name)} is not an ordinary file` };
  }
  visitor.gitmodules(cursor.id);
}

function repeatsName(bytes: Uint8Array, hash: HashKind): boolean {
  const names = new Set<string>();
  for (const cursor = new TreeCursor(bytes, hash); cursor.next();) {
    const name = bytes.subarray(cursor.nameStart, cursor.nameEnd).toHex();
    if (names.has(name)) return true;
    names.add(name);
  }
  return false;
}
