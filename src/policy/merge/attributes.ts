/** What a tree's `.gitattributes` files say of merging. The format is in gitattributes(5). */
// @ts-types="@types/picomatch"
import picomatch from "picomatch/posix.js";
import { decode } from "../../bytes.ts";
import type { Oid } from "../../git/hash.ts";
import type { ObjectStore } from "../../git/objects/store.ts";
import { readTree } from "../../git/tree.ts";
import { MAX_ATTRIBUTE_BYTES, MAX_ATTRIBUTE_STEPS } from "../limits.ts";
import { isFile } from "./trees.ts";

/** One line: a pattern, and words such as `binary`, `-merge` or `merge=ours`. */
interface Line {
  readonly pattern: string;
  readonly words: readonly string[];
}

interface Folder {
  readonly children: ReadonlyMap<string, Oid>;
  readonly lines: readonly Line[];
}

/** Under these, git merges changes that do not collide just as it does with no attribute. */
const BY_LINES = ["merge", "!merge", "merge=text", "merge=union"];

const MACRO = "[attr]";

/** As near as the library comes to git's own globs. */
const GLOB = {
  dot: true,
  posix: true,
  nobrace: true,
  noextglob: true,
  nonegate: true,
  literalBrackets: false,
  strictSlashes: true,
  fastpaths: false,
};

/**
 * Those of a tree's files that git would not merge by lines: it leaves them to a person, or to a
 * driver. Past the limits on this work, every file is taken for one of those.
 */
export function unmergeable(objects: ObjectStore, root: Oid, paths: readonly string[]): string[] {
  const folders = new Map<Oid, Folder>();
  const globs = new Map<string, RegExp>();
  let [bytes, steps] = [0, 0];
  const isTooMuch = (): boolean => bytes > MAX_ATTRIBUTE_BYTES || steps > MAX_ATTRIBUTE_STEPS;

  function folderAt(tree: Oid): Folder {
    return folders.getOrInsertComputed(tree, () => {
      const entries = readTree(objects, tree);
      const file = entries.find((entry) => entry.name === ".gitattributes" && isFile(entry));
      bytes += file ? objects.header(file.id)?.size ?? 0 : 0;
      const lines = file && !isTooMuch() ? parseLines(decode(objects.read(file.id).bytes)) : [];
      return { children: new Map(entries.map(({ name, id }) => [name, id])), lines };
    });
  }

  /** A pattern with no slash is for a file's name, however deep that lies. */
  function matches(pattern: string, names: readonly string[]): boolean {
    const subject = pattern.includes("/") ? names.join("/") : names.at(-1)!;
    // At worst, a match tries every way of sharing the subject among the stars.
    steps += subject.length ** Math.max(1, pattern.match(/\*+/g)?.length ?? 0);
    return !isTooMuch() && globs.getOrInsertComputed(pattern, compile).test(subject);
  }

  /** The words of every line that matches, those that count most last. */
  function wordsFor(names: readonly string[]): string[] {
    let tree = root;
    return names.flatMap((name, depth) => {
      const { children, lines } = folderAt(tree);
      const below = names.slice(depth);
      tree = children.get(name)!;
      return lines.filter(({ pattern }) => !pattern.startsWith(MACRO) && matches(pattern, below))
        .flatMap(({ words }) => words);
    });
  }

  const macros = new Map<string, readonly string[]>([["binary", ["-merge"]]]);
  for (const { pattern, words } of folderAt(root).lines) {
    if (pattern.startsWith(MACRO)) macros.set(pattern.slice(MACRO.length), words);
  }
  const marked = paths.filter((path) =>
    !isTooMuch() && !BY_LINES.includes(mergeWord(wordsFor(path.split("/")), macros))
  );
  return isTooMuch() ? [...paths] : marked;
}

/** The last word on each attribute counts, and a macro that is set stands for its own words. */
function mergeWord(words: string[], macros: ReadonlyMap<string, readonly string[]>): string {
  const decided = new Set<string>();
  for (let word = words.pop(); word !== undefined; word = words.pop()) {
    const name = word.replace(/^[-!]|=.*/g, "");
    if (name === "merge") return word;
    if (!decided.has(name)) macros.get(word)?.forEach((inner) => words.push(inner));
    decided.add(name);
  }
  return "!merge";
}

/** Git passes over comments, and over patterns that begin with `!`. */
function parseLines(text: string): Line[] {
  const lines = text.matchAll(/^[ \t]*(?:"((?:[^"\\\n]|\\.)+)"|([^\s#!][^ \t\r\n]*))(.*)$/gm);
  return Array.from(lines, ([, quoted, bare, rest]) => (
    { pattern: bare ?? unquote(quoted), words: rest.match(/\S+/g) ?? [] }
  ));
}

/** Undoes C's escapes, in which git spells the bytes of UTF-8 in octal. */
function unquote(quoted: string): string {
  return quoted.replace(/(?:\\[0-7]{3})+|\\(.)/g, (octals, letter?: string) => {
    if (letter !== undefined) return letter === "t" ? "\t" : letter;
    return decode(Uint8Array.from(octals.split("\\").slice(1), (octal) => parseInt(octal, 8)));
  });
}

/** To git, the marks of a regular expression are plain text. */
function compile(pattern: string): RegExp {
  const glob = pattern.replace(/^\//, "").replace(
    /\\(\w)|(\\.)|[()|+".]/g,
    (mark, letter, escaped) => letter ?? escaped ?? `\\${mark}`,
  );
  return glob === "" ? /^$/ : picomatch.makeRe(glob, GLOB);
}
