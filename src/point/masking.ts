import { decode, encode } from "../bytes.ts";
import type { Repository } from "../git/repository.ts";
import type { TranscriptEvent } from "../harness/read.ts";
import { defaultScanner, type Scanner } from "../secrets/scanner.ts";
import { eventOn } from "./events.ts";
import { bannedTextFinder } from "./redaction/banned.ts";
import { redactLine, textRemover } from "./redaction/edit.ts";

/** An event as it is stored. */
export interface MaskedEvent extends TranscriptEvent {
  /** How many secrets it held. */
  readonly count: number;
  /** What was stored instead, if that was before the repository had rules of its own. */
  readonly earlier?: Uint8Array;
}

/** Masks secrets, the texts that were redacted here, and whatever a repository's own rules find. */
export function eventMasker(
  repo: Repository,
  ownRules?: Scanner,
): (event: TranscriptEvent) => MaskedEvent {
  const findBanned = bannedTextFinder(repo);
  return ({ id, line }) => {
    const { bytes, count } = defaultScanner.maskLines(line);
    const banned = findBanned(bytes);
    const masked = banned.length === 0
      ? { id, line: bytes, count }
      : { id, line: encode(redactLine(decode(bytes), [], textRemover(banned))), count: count + 1 };
    return ownRules ? maskFurther(ownRules, masked) : masked;
  };
}

/** A rule may match anything, but the id stays: it is how a later save knows the event. */
function maskFurther(scanner: Scanner, event: MaskedEvent): MaskedEvent {
  const json = decode(event.line);
  const { text, count } = scanner.maskJson(json);
  if (count === 0) return event;
  const [before, after] = [eventOn(json), eventOn(text)];
  const withId = before?.id === after?.id ? text : JSON.stringify({ ...after, id: before?.id });
  return { id: event.id, line: encode(withId), count: event.count + count, earlier: event.line };
}
