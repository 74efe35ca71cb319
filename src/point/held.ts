import { decode } from "../bytes.ts";
import { readTyped } from "../git/objects/store.ts";
import type { Repository } from "../git/repository.ts";
import { digestOf } from "../harness/ids.ts";
import { linesOf, openSource } from "../harness/source.ts";
import { eventOn } from "./events.ts";
import type { MaskedEvent } from "./masking.ts";
import type { PointSummary } from "./read.ts";

/** How an agent's own record starts, once it is in its envelope. */
const ENVELOPE = /^\{"id":("(?:[^"\\]|\\.)*"),"agent":"(?:claude|codex|gemini)","record":/;
const ENVELOPE_BYTES = 300;
const RECENT_IDS = 20_000;
/** The id that an event which came without one is given. */
const MADE_ID = /^[0-9a-f]{16}-\d+$/;

/**
 * The events that are already stored, for when a transcript must be read again from its start.
 * An agent's ids are unique. Those of plain events may be reused, so their content counts too.
 */
export class HeldEvents {
  readonly #ids = new Set<string>();
  readonly #contents = new Set<string>();
  /** The ids of the events with which a save ended. */
  readonly #ends = new Set<unknown>();
  #recent = new Set<string>();
  #lessRecent = new Set<string>();

  /**
   * Notes an agent's event as it is read, and says whether it is new. An agent writes again only
   * what is recent, so the ids of one reading are remembered for a while, and memory stays flat.
   */
  isNewId(id: string): boolean {
    if (this.#ids.has(id) || this.#lessRecent.has(id) || this.#recent.has(id)) return false;
    this.#recent.add(id);
    if (this.#recent.size === RECENT_IDS) {
      [this.#lessRecent, this.#recent] = [this.#recent, new Set()];
    }
    return true;
  }

  /** Whether this masked line is held. */
  has(line: Uint8Array): boolean {
    if (this.#ids.size + this.#contents.size === 0) return false;
    const id = envelopeId(line);
    if (id !== undefined) return this.#ids.has(id);
    const event = eventOn(decode(line));
    return this.#ids.has(String(event?.id)) || this.#contents.has(digestOf(event ?? null));
  }

  hasEvent({ line, earlier }: MaskedEvent): boolean {
    return this.has(line) || (earlier !== undefined && this.has(earlier));
  }

  /**
   * What is new in a file of plain events that was never read under its name. One with no id is
   * known only by its content, and another file of the session may well say "yes" again. So those
   * count as held only where the file is a copy: from its start to where a save, or the file, ends.
   */
  *newInUnknownFile(events: Iterable<MaskedEvent>): Generator<MaskedEvent> {
    let undecided: MaskedEvent[] = [];
    let mayBeCopy = true;
    let count = 0;
    for (const event of events) {
      const { id, line } = event;
      count++;
      if (!this.hasEvent(event) || (!mayBeCopy && MADE_ID.test(id))) {
        mayBeCopy = false;
        yield* undecided.splice(0);
        yield event;
      } else if (this.#ends.has(id) || !MADE_ID.test(id)) undecided = [];
      else undecided.push({ ...event, line: line.slice() });
    }
    if (count === 1) yield* undecided;
  }

  /** Takes in the lines of one Point, or those that wait. */
  add(lines: Iterable<Uint8Array>): void {
    let last: unknown;
    for (const line of lines) last = this.#addLine(line);
    this.#ends.add(last);
  }

  addPoints(repo: Repository, points: readonly PointSummary[]): void {
    repo.objects.prefetch(points.map(({ session }) => session));
    for (const { session } of points) {
      const source = openSource(readTyped(repo.objects, session, "blob"));
      this.add(linesOf(source, 0).map(({ bytes }) => bytes));
    }
  }

  /** Gives the id of a plain event. */
  #addLine(line: Uint8Array): unknown {
    const id = envelopeId(line);
    if (id !== undefined) return void this.#ids.add(id);
    const event = eventOn(decode(line));
    // What a redaction changed must not come back as a different event.
    if (event?.redacted === true) this.#ids.add(String(event.id));
    else if (event) this.#contents.add(digestOf(event));
    return event?.id;
  }
}

function envelopeId(line: Uint8Array): string | undefined {
  const literal = ENVELOPE.exec(decode(line.subarray(0, ENVELOPE_BYTES)))?.[1];
  return literal && JSON.parse(literal);
}
