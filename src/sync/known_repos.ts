/** Identity pins: which RepoID each URL showed when it was first used. One `URL RepoID` a line. */
import { dirname, join } from "pathe";
import type { Context } from "../context.ts";
import { failure } from "../errors.ts";
import { lockFile, readText, realPath, writeAtomically } from "../files.ts";
import { homeOf } from "../home.ts";
import { canonicalUrl } from "../transport/url.ts";

/** A URL, in its canonical spelling, and the identity that it must keep. */
export interface Pin {
  readonly url: string;
  readonly repoId: string;
}

/** A path may hold spaces, so the URL is whatever comes before the RepoID. */
const PIN_LINE = /^"?(?<url>.+?)"?\s+"?(?:SHA|sha)256:(?<digest>[A-Za-z0-9+/]{43})=?"?(?:\s|$)/;

/** Where the pins are kept. git+ reads and writes the same file. */
function knownReposPath({ env }: Context): string | undefined {
  const home = homeOf(env);
  const folder = env.XDG_CONFIG_HOME || (home && join(home, ".config"));
  return folder && join(folder, "chr33s-git", "known_repos");
}

/** Every pin in the file. */
export function listPins(context: Context): Pin[] {
  const path = knownReposPath(context);
  return path ? readLines(path).flatMap((line) => parsePin(line, path) ?? []) : [];
}

/** The identity pinned for a canonical URL. A pin that is damaged is an error, never "no pin". */
export function pinnedIdentity(context: Context, url: string): string | undefined {
  const path = knownReposPath(context);
  if (!path) return undefined;
  let pinned: string | undefined;
  for (const [index, line] of readLines(path).entries()) {
    if (!isAbout(line, url, path)) continue;
    const repoId = parsePin(line, path)?.repoId;
    if (repoId === undefined || repoId !== (pinned ?? repoId)) {
      const fault = repoId ? "a second, different RepoID" : "no RepoID that can be read";
      throw failure(
        `line ${index + 1} of ${path} gives ${url} ${fault}`,
        `write it as \`URL SHA256:…\`, or drop it with \`waymark hub forget ${url}\``,
      );
    }
    pinned = repoId;
  }
  return pinned;
}

/** Adds a pin, unless its URL has one. */
export function addPin(context: Context, { url, repoId }: Pin): void {
  edit(context, (lines, path) => {
    if (lines.some((line) => isAbout(line, url, path))) return lines;
    const ending = lines[0]?.endsWith("\r\n") ? "\r\n" : "\n";
    const separator = lines.at(-1)?.endsWith("\n") === false ? ending : "";
    return [...lines, `${separator}${url} ${repoId} tofu${ending}`];
  });
}

/** Drops the pins of a canonical URL, and says whether it had any. */
export function removePin(context: Context, url: string): boolean {
  let found = false;
  edit(context, (lines, path) => {
    const kept = lines.filter((line) => !isAbout(line, url, path));
    found = kept.length < lines.length;
    return kept;
  });
  return found;
}

function edit(context: Context, change: (lines: string[], path: string) => string[]): void {
  const path = knownReposPath(context);
  if (!path) throw failure("there is no home folder to keep identity pins in", "set HOME");
  using _lock = lockFile(`${path}.lock`);
  // People keep this file among their dotfiles, behind a link.
  writeAtomically(realPath(path), change(readLines(path), path).join(""));
}

/** The lines with their endings, so that an edit gives back what it does not understand. */
function readLines(path: string): string[] {
  const text = readText(path) ?? "";
  if (text.includes("\0")) throw failure(`${path} is not UTF-8 text`, "save it again as UTF-8");
  return text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
}

function parsePin(line: string, path: string): Pin | undefined {
  const text = line.trim();
  const groups = text.startsWith("#") ? undefined : PIN_LINE.exec(text)?.groups;
  if (!groups) return undefined;
  return { url: canonicalUrl(groups.url, dirname(path)), repoId: `SHA256:${groups.digest}` };
}

function isAbout(line: string, url: string, path: string): boolean {
  const firstWord = line.trim().split(/[\s,;]/, 1)[0];
  return (parsePin(line, path)?.url ?? canonicalUrl(firstWord, dirname(path))) === url;
}
