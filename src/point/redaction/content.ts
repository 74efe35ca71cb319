/** The part of a Point that a redaction may change. */
import { decode, encode } from "../../bytes.ts";
import type { Oid } from "../../git/hash.ts";
import { readTyped } from "../../git/objects/store.ts";
import type { Repository } from "../../git/repository.ts";
import { viewEvent } from "../../harness/view.ts";
import { MASK } from "../../secrets/spans.ts";
import { eventOn, LEGACY_EVENT } from "../events.ts";
import type { Point } from "../read.ts";
import { titleOf } from "../title.ts";
import { redactLabels, redactLine, type Removal, textRemover, tombstoneOf } from "./edit.ts";
import { lineRemains, type Remains, textRemains } from "./remains.ts";

/** A title cut short is taken to hold a removed text if it ends with this much of its start. */
const LEAST_REMNANT = 4;

/** The point with the content gone, its new session already stored. The same one if it had none. */
export function redactContent(repo: Repository, point: Point, removal: Removal): Point {
  const remove = textRemover(removal.texts);
  const before = piecesOf(repo, point);
  const after = point.manifest.version === 1
    ? [removal.events.includes(LEGACY_EVENT.id) ? MASK : remove(before[0])]
    : before.map((line) => redactLine(line, removal.events, remove));

  // A title is a prompt on one line, so it may hold the words in another form, or only their start.
  const removedWords = (removal.events.length > 0 ? before : []).map(eventOn)
    .filter((event) => removal.events.includes(String(event?.id)))
    .flatMap((event) => viewEvent(event).items)
    .flatMap((item) => item.kind === "prompt" ? item.text : []);
  const starts = [...removal.texts, ...removedWords];
  const { manifest, change } = point;
  const labels = redactLabels(
    point,
    remove,
    (title) => starts.reduce(withoutRemnant, remove(title)),
  );
  const isSameText = after.every((piece, index) => piece === before[index]);
  if (isSameText && JSON.stringify(labels) === JSON.stringify({ manifest, change })) return point;
  return { ...point, ...labels, session: isSameText ? point.session : store(repo, after) };
}

/** One Point from two redactions of it that were made apart. Whatever either removed is gone. */
export function uniteContent(repo: Repository, ours: Point, theirs: Point): Point {
  const { manifest: a } = ours;
  const { manifest: b } = theirs;
  const title = stricter(textRemains, a.title, b.title) ?? MASK;
  const branch = a.git.branch && (stricter(textRemains, a.git.branch, b.git.branch ?? "") ?? MASK);
  const change = JSON.stringify(ours.change) === JSON.stringify(theirs.change) ? ours.change : null;
  const manifest = { ...a, title, git: { ...a.git, branch } };
  if (ours.session === theirs.session) return { ...ours, manifest, change };

  const others = piecesOf(repo, theirs);
  const pieces = piecesOf(repo, ours).map((piece, index) =>
    stricter(remainsIn(ours), piece, others[index]) ?? (a.version === 1 ? MASK : tombstoneOf(piece))
  );
  return { ...ours, manifest, change, session: store(repo, pieces) };
}

/** A conversation in the pieces that a redaction keeps apart: its lines, or in version 1 its text. */
export function piecesOf(repo: Repository, { manifest, session }: Point): string[] {
  const text = decode(readTyped(repo.objects, session, "blob"));
  return manifest.version === 1 ? [text] : text.split("\n");
}

/** How two versions of a Point's piece are compared. */
export function remainsIn({ manifest }: Point): Remains {
  return manifest.version === 1 ? textRemains : lineRemains;
}

/** Neither, if both were changed: each may hold what the other removed. */
function stricter(remains: Remains, ours: string, theirs: string): string | undefined {
  return remains(ours, theirs) ? ours : remains(theirs, ours) ? theirs : undefined;
}

function withoutRemnant(title: string, text: string): string {
  const words = titleOf(text).title.replace(/…$/, "");
  const cleaned = textRemover([words])(title);
  const cut = cleaned.lastIndexOf("…");
  for (let length = Math.min(cut, words.length); length >= LEAST_REMNANT; length--) {
    if (!cleaned.endsWith(words.slice(0, length), cut)) continue;
    return cleaned.slice(0, cut - length) + MASK + cleaned.slice(cut + 1);
  }
  return cleaned;
}

function store(repo: Repository, lines: readonly string[]): Oid {
  return repo.objects.write("blob", encode(lines.join("\n")));
}
