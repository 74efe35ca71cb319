/** The checks of commits and tags. */
import { type HashKind, isOid, type Oid } from "../../hash.ts";
import { type ObjectType, typeNamed } from "../../object.ts";
import { MAX_PARENTS } from "../../pack/limits.ts";
import type { Fault } from "./fault.ts";

/** Is told of each object that the one being checked names. */
export type OnLink = (id: Oid, type: ObjectType) => void;

// A mark at the start must be seen, not dropped: git would not find the first header after it.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** What an identity must match, in the order that git asks, and the fault if it does not. */
const IDENTITY: readonly (readonly [RegExp, string])[] = [
  [/^(?!<)/, "missingNameBeforeEmail"],
  [/^[^<>]*(<|$)/, "badName"],
  [/</, "missingEmail"],
  [/^[^<]* </, "missingSpaceBeforeEmail"],
  [/^[^<]*<[^<>]*>/, "badEmail"],
  [/^[^>]*> /, "missingSpaceBeforeDate"],
  [/^[^>]*> (?!0\d)/, "zeroPaddedDate"],
  [/^[^>]*> (?!\d{19})/, "badDateOverflow"],
  [/^[^>]*> \d+ /, "badDate"],
  [/^[^>]*> \d+ [-+]\d{4}$/, "badTimezone"],
];
const GOOD_IDENTITY = /^[^<>]* <[^<>]*> (0|[1-9]\d{0,17}) [-+]\d{4}$/;

/** A commit's faults. */
export function checkCommit(bytes: Uint8Array, hash: HashKind, onLink: OnLink): Fault[] {
  const { take, faults } = readHeaders(bytes);
  const tree = take("tree");
  if (tree === undefined) return [{ name: "missingTree", detail: "it names no tree" }];
  if (!isOid(hash, tree)) return [{ name: "badTreeSha1", detail: "its tree is no object id" }];
  onLink(tree, "tree");

  for (let count = 1, parent = take("parent"); parent !== undefined; parent = take("parent")) {
    if (!isOid(hash, parent)) {
      return [{ name: "badParentSha1", detail: "a parent is no object id" }];
    }
    if (count++ > MAX_PARENTS) {
      return [{ name: "tooManyParents", detail: `it has more than ${MAX_PARENTS} parents` }];
    }
    onLink(parent, "commit");
  }

  // Whatever stands in an author's place could read as more of the last parent.
  const author = take("author");
  if (author === undefined) return [{ name: "missingAuthor", detail: "it has no author" }];
  faults.push(...checkIdentity("author", author));
  if (take("author") !== undefined) {
    faults.push({ name: "multipleAuthors", detail: "it has two authors", harmless: true });
    while (take("author") !== undefined);
  }
  const committer = take("committer");
  if (committer !== undefined) return [...faults, ...checkIdentity("committer", committer)];
  return [...faults, { name: "missingCommitter", detail: "it has no committer", harmless: true }];
}

/** A tag's faults. */
export function checkTag(bytes: Uint8Array, hash: HashKind, onLink: OnLink): Fault[] {
  const { take, faults } = readHeaders(bytes);
  const object = take("object");
  if (object === undefined || !isOid(hash, object)) {
    return [{ name: "badObjectSha1", detail: "it names no object" }];
  }
  const type = typeNamed(take("type"));
  if (!type) return [{ name: "badType", detail: "it names no type of object" }];
  if (take("tag") === undefined) return [{ name: "missingTagEntry", detail: "it has no name" }];
  onLink(object, type);
  // The earliest tags have no tagger, and git only mentions it.
  const tagger = take("tagger");
  return tagger === undefined ? faults : [...faults, ...checkIdentity("tagger", tagger)];
}

/** The headers, each taken only if it is the next one. */
function readHeaders(
  bytes: Uint8Array,
): { take(name: string): string | undefined; faults: Fault[] } {
  const text = decoder.decode(bytes);
  const gap = text.indexOf("\n\n");
  const head = gap < 0 ? text : text.slice(0, gap + 1);
  const faults: Fault[] = [];
  if (head.includes("\0")) faults.push({ name: "nulInHeader", detail: "a header has a NUL" });
  if (!head.endsWith("\n")) faults.push({ name: "unterminatedHeader", detail: "it is cut short" });
  let at = 0;
  const take = (name: string): string | undefined => {
    const end = head.indexOf("\n", at);
    if (end < 0 || !head.startsWith(`${name} `, at)) return undefined;
    const value = head.slice(at + name.length + 1, end);
    at = end + 1;
    return value;
  };
  return { take, faults };
}

function checkIdentity(role: string, line: string): Fault[] {
  if (GOOD_IDENTITY.test(line)) return [];
  const [, name] = IDENTITY.find(([pattern]) => !pattern.test(line))!;
  return [{ name, detail: `its ${role} is not "Name <email> time zone"`, harmless: true }];
}
