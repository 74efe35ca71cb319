import type { Oid } from "../../git/hash.ts";
import type { Repository } from "../../git/repository.ts";
import { eventOn, readEventLines } from "../events.ts";
import type { Point } from "../read.ts";

/**
 * Sorts Points that claim to be versions of one into those that are. A redaction keeps the source,
 * the commit, the parents and every event's id, so only someone who has the conversation can make
 * one. Any other claim stays a Point apart, and replaces nothing.
 */
export function trueVersions(
  repo: Repository,
  claimed: readonly Point[],
  current: (id: Oid) => Oid,
): Point[][] {
  const frameOf = ({ manifest: { version, source, git, parents } }: Point): string =>
    JSON.stringify([version, source, git.head, git.commit, [...new Set(parents.map(current))]]);
  const idsOf = (point: Point): string =>
    JSON.stringify(readEventLines(repo, point).map((line) => eventOn(line)?.id));
  // A partial clone may lack an old session. It then has none to lose, and the remote none to give.
  const haveSameEvents = (a: Point, b: Point): boolean =>
    a.session === b.session || !repo.objects.has(a.session) || !repo.objects.has(b.session) ||
    idsOf(a) === idsOf(b);

  const groups: Point[][] = [];
  for (const point of claimed) {
    const matches = (other: Point): boolean =>
      frameOf(other) === frameOf(point) && haveSameEvents(other, point);
    const group = groups.find((group) => group.every(matches));
    if (group) group.push(point);
    else groups.push([point]);
  }
  return groups;
}
