/** The part of a Point that a redaction may change. */
import { decode, encode } from "../../bytes.ts";
import type { Oid } from "../../git/hash.ts";
import { readTyped } from "../../git/objects/store.ts";
import type { Repository } from "../../git/repository.ts";
import { viewEvent } from "../../harness/view.ts";
import { eventOn, LEGACY_EVENT } from "../events.ts";
import type { Point } from "../read.ts";
import { titleOf } from "../title.ts";
import { MARKER, redactLine, type Removal, textRemover, tombstoneOf } from "./edit.ts";

/** A title cut short is taken to hold a removed text if it ends with this much of its start. */
const LEAST_REMNANT = 4;

/** The point with the content gone, its new session already stored. The same one if it had none. */
export function redactContent(repo: Repository, point: Point, removal: Removal): Point {
  const remove = textRemover(removal.texts);
  const before = linesOf(repo, point);
  const after = point.manifest.version === 1
    ? [removal.events.includes(LEGACY_EVENT.id) ? MARKER : remove(before.join("\n"))]
    : before.map((line) => redactLine(line, removal.events, remove));

  // A title is a prompt on one line, so it may hold the words in another form, or only their start.
  const removedWords = before.map(eventOn)
    .filter((event) => removal.events.includes(String(event?.id)))
    .flatMap((event) => viewEvent(event).items)
    .flatMap((item) => item.kind === "prompt" ? item.text : []);
  const clean = (title: string): string =>
    [...removal.texts, ...removedWords].reduce(withoutRemnant, remove(title));
  const title = clean(point.manifest.title);
  const branch = point.manifest.git.branch && remove(point.manifest.git.branch);
  const change = point.change && {
    ...point.change,
    subject: clean(point.change.subject),
    files: point.change.files.filter(({ path }) => remove(path) === path),
  };
  const isSameText = after.join("\n") === before.join("\n");
  const isSame = isSameText && title === point.manifest.title &&
    branch === point.manifest.git.branch && JSON.stringify(change) === JSON.stringify(point.change);
  if (isSame) return point;
  const manifest = { ...point.manifest, title, git: { ...point.manifest.git, branch } };
  return { ...point, manifest, change, session: isSameText ? point.session : store(repo, after) };
}

/** One Point from two redactions of it that were made apart. Whatever either removed is gone. */
export function uniteContent(repo: Repository, ours: Point, theirs: Point): Point {
  const { manifest: a } = ours;
  const { manifest: b } = theirs;
  const title = stricter(a.title, b.title, MARKER);
  const branch = a.git.branch && stricter(a.git.branch, b.git.branch ?? "", MARKER);
  const change = JSON.stringify(ours.change) === JSON.stringify(theirs.change) ? ours.change : null;
  const manifest = { ...a, title, git: { ...a.git, branch } };
  if (ours.session === theirs.session) return { ...ours, manifest, change };

  const others = linesOf(repo, theirs);
  const lines = linesOf(repo, ours).map((line, index) =>
    stricter(line, others[index] ?? line, a.version === 1 ? MARKER : tombstoneOf(line))
  );
  return { ...ours, manifest, change, session: store(repo, lines) };
}

/** If both were changed, neither can be trusted to lack what the other removed. */
function stricter(ours: string, theirs: string, neither: string): string {
  if (ours === theirs || !theirs.includes(MARKER)) return ours;
  return ours.includes(MARKER) ? neither : theirs;
}

function withoutRemnant(title: string, text: string): string {
  const words = titleOf(text).title.replace(/…$/, "");
  if (words === "" || MARKER.includes(words)) return title;
  const cleaned = title.replaceAll(words, MARKER);
  const cut = cleaned.lastIndexOf("…");
  for (let length = Math.min(cut, words.length); length >= LEAST_REMNANT; length--) {
    if (!cleaned.endsWith(words.slice(0, length), cut)) continue;
    return cleaned.slice(0, cut - length) + MARKER + cleaned.slice(cut + 1);
  }
  return cleaned;
}

function linesOf(repo: Repository, point: Point): string[] {
  return decode(readTyped(repo.objects, point.session, "blob")).split("\n");
}

function store(repo: Repository, lines: readonly string[]): Oid {
  return repo.objects.write("blob", encode(lines.join("\n")));
}
