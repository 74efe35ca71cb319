/** Anyone who can push can claim that a Point is a redaction of another. This checks the claim. */
import type { Oid } from "../../git/hash.ts";
import type { Repository } from "../../git/repository.ts";
import { MASK } from "../../secrets/spans.ts";
import { eventOn } from "../events.ts";
import { type Point, pointFault } from "../read.ts";
import { nodeRef } from "../refs.ts";
import { formatMessage } from "../trailers.ts";
import { piecesOf, remainsIn } from "./content.ts";
import { type Remains, textRemains } from "./remains.ts";

/** The last version of a Point. */
export type Current = (id: Oid) => Oid;

/**
 * Sorts Points that claim to be versions of one into those that are. Each joins the first group that
 * it agrees with. A claim that agrees with none is a group apart, and replaces nothing.
 */
export function trueVersions(
  repo: Repository,
  claimed: readonly Point[],
  current: Current,
): Point[][] {
  const groups: Point[][] = [];
  for (const point of claimed) {
    const group = groups.find((all) => all.every((other) => agree(repo, other, point, current)));
    if (group) group.push(point);
    else groups.push([point]);
  }
  return groups;
}

/**
 * As `trueVersions`, less the new arrivals that disagree with the Point that was here, or follow from
 * one that does. Those are added to `forged`, each with the Point that it would alter.
 */
export function soundVersions(
  repo: Repository,
  claimed: readonly Point[],
  current: Current,
  forged: Map<Oid, Oid>,
): Point[][] {
  const isNew = ({ id }: Point): boolean => repo.refs.get(nodeRef(id)) === null;
  for (const point of claimed) {
    const altered = point.manifest.parents.map((id) => forged.get(id)).find(Boolean);
    if (altered && isNew(point)) forged.set(point.id, altered);
  }
  // What was here is believed first, and then the version that claims the least.
  const candidates = claimed.filter(({ id }) => !forged.has(id))
    .sort((a, b) => Number(isNew(a)) - Number(isNew(b)) || a.replaces.length - b.replaces.length);
  const [believed] = candidates;
  // A Point that ours names as its original is no forgery, though ours may be.
  const isSound = (point: Point): boolean =>
    point === believed || !isNew(point) || believed.replaces.includes(point.id);

  const { sound = [], unsound = [] } = Object.groupBy(
    trueVersions(repo, candidates, current),
    (group) => group.some(isSound) ? "sound" : "unsound",
  );
  for (const { id } of unsound.flat()) forged.set(id, believed.id);
  return sound;
}

function agree(repo: Repository, a: Point, b: Point, current: Current): boolean {
  if (a.replaces.includes(b.id)) [a, b] = [b, a];
  if (frameOf(a, current) !== frameOf(b, current)) return false;
  if (![a, b].every((point) => point.replaces.length === 0 || isPlain(repo, point))) return false;

  const isLater = b.replaces.includes(a.id);
  if (isLater && !changeRemains(b, a)) return false;
  const fits = (remains: Remains, before: string, after: string): boolean =>
    remains(after, before) || (!isLater && mayBeSiblings(remains, before, after));
  if (!fits(textRemains, a.manifest.title, b.manifest.title)) return false;
  if (!fits(textRemains, a.manifest.git.branch ?? "", b.manifest.git.branch ?? "")) return false;

  // A partial clone that never read the old conversation has none to lose, nor one to compare with.
  if (a.session === b.session || (isLater && !repo.objects.has(a.session))) return true;
  const [before, after] = [piecesOf(repo, a), piecesOf(repo, b)];
  return before.length === after.length &&
    before.every((piece, index) => fits(remainsIn(a), piece, after[index]));
}

/** All that no redaction changes. */
function frameOf({ manifest, hubSession, commit: { author } }: Point, current: Current): string {
  const parents = [...new Set(manifest.parents.map(current))];
  const git = { ...manifest.git, branch: manifest.git.branch === null };
  // When it signs, git trims the punctuation around a name.
  const who = [author.name, author.email].map((text) => text.replace(/[\s.,:;"'\\]/g, ""));
  return JSON.stringify([{ ...manifest, title: "", parents, git }, hubSession, who, author.time]);
}

/** Whether a redaction holds nothing beside what is compared here. */
function isPlain(repo: Repository, point: Point): boolean {
  return point.commit.message === formatMessage(point.manifest.title, point).toWellFormed() &&
    pointFault(repo, point.id) === undefined;
}

function changeRemains({ change: after }: Point, { change: before }: Point): boolean {
  if (after === null || before === null) return after === null;
  const blobs = new Map(before.files.map(({ path, blob }) => [path, blob]));
  return after.authored === before.authored && textRemains(after.subject, before.subject) &&
    after.files.every(({ path, blob }) => blobs.get(path) === blob);
}

/** Two redactions that were made apart. Where both removed something, uniting them keeps neither. */
function mayBeSiblings(remains: Remains, a: string, b: string): boolean {
  if (remains(a, b)) return true;
  const [first, second] = [a, b].map((piece) => JSON.stringify(eventOn(piece)?.id));
  return a.includes(MASK) && b.includes(MASK) && first === second;
}
