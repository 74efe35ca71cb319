import type { Context } from "../context.ts";
import { stat } from "../files.ts";
import type { Repository } from "../git/repository.ts";
import type { LiveTranscript, Usage } from "../harness/adapter.ts";
import { addUsage, NO_USAGE } from "../harness/cursor.ts";
import { ARCHIVES } from "../harness/live.ts";
import { type Reading, readTranscript } from "../harness/read.ts";
import type { Scanner } from "../secrets/scanner.ts";
import type { Catalog } from "./catalog.ts";
import {
  type Conversation,
  NOTHING_WAITING,
  readConversation,
  waitingLines,
  waitingPath,
} from "./conversation.ts";
import { HeldEvents } from "./held.ts";
import { eventMasker, type MaskedEvent } from "./masking.ts";
import { cursorName, type Identified, identify, type Transcripts } from "./transcripts.ts";

/** Some transcripts, or only what waits of a conversation. */
export type Source = Transcripts | Conversation & Pick<Transcripts, "scanner">;

interface FileReading extends Reading {
  /** Whether a file at this path was read before. */
  readonly isKnown: boolean;
  /** When its sub-agents were last looked for. */
  readonly lookedAt?: number;
}

/**
 * One pass over the events of a conversation that no Point holds: those that wait, then those that
 * are new in its transcripts. The caller holds the Points lock.
 *
 * The cursors are trusted only while the Points and the waiting file are as they were when the
 * cursors were stored. After a crash, a save from another worktree or a redaction they are not,
 * and everything is read again and compared with what is held.
 */
export class Unsaved {
  /** The conversation before this pass. */
  readonly before: Conversation;
  /** Whether the waiting file may be appended to as it is. */
  readonly inStep: boolean;
  readonly hasWaitingFile: boolean;
  /** How many secrets this pass has masked. */
  masked = 0;

  readonly #repo: Repository;
  readonly #readings: ReadonlyMap<string, FileReading>;
  readonly #ownRules?: Scanner;
  readonly #held = new HeldEvents();
  /** The positions in the waiting file of events that a Point turned out to hold. */
  readonly #saved = new Set<number>();

  constructor(repo: Repository, context: Context, catalog: Catalog, from: Source) {
    const { paths, live }: Transcripts = "key" in from ? { paths: [] } : from;
    const named = "key" in from ? { ...from, relatives: (): [] => [] } : identify(from, context);
    this.#repo = repo;
    this.#ownRules = from.scanner;
    const stored = readConversation(repo, named.key) ?? started(named);
    this.before = { ...stored, agent: from.agent ? named.agent : stored.agent };
    const { key, session, newest, waiting, cursors } = this.before;
    const file = stat(waitingPath(repo, key));
    this.hasWaitingFile = file !== undefined;
    this.inStep = newest === catalog.newestOf(session) && waiting.bytes === (file?.size ?? 0);

    const trusted = this.inStep ? cursors : {};
    const now = context.now().getTime();
    const subagents = live ? subagentsOf(live, context, trusted) : [];
    this.#readings = new Map([...paths, ...subagents].map((path) => {
      const name = cursorName(path, context);
      const options = { cursor: trusted[name], warn: context.warn };
      return [name, {
        ...readTranscript(typeof path === "string" ? name : path, options),
        isKnown: name in cursors || catalog.by("file", key, { limit: 1 }).length > 0,
        lookedAt: path === live?.path ? now : trusted[name]?.lookedAt,
      }];
    }));
    if (this.inStep && !this.#readings.values().some(({ fromStart }) => fromStart)) return;
    const points = [...catalog.by("session", session), ...named.relatives(catalog)];
    this.#held.addPoints(repo, [...new Map(points.map((point) => [point.id, point])).values()]);
    if (!this.inStep) {
      waitingLines(repo, key).forEach((line, n) => this.#held.has(line) && this.#saved.add(n));
    }
    this.#held.add(waitingLines(repo, key));
  }

  /** What waits, then what is new. */
  *all(): Generator<Uint8Array> {
    yield* this.waiting();
    yield* this.fresh();
  }

  /** The events that wait, as lines with no newline. */
  waiting(): Iterable<Uint8Array> {
    if (!this.hasWaitingFile) return [];
    return waitingLines(this.#repo, this.before.key).filter((_, n) => !this.#saved.has(n));
  }

  /** The events that are new in the transcripts, masked. */
  *fresh(): Generator<Uint8Array> {
    for (const reading of this.#readings.values()) {
      for (const { line, count } of this.#newIn(reading)) {
        this.masked += count;
        yield line;
      }
    }
  }

  /** Where each transcript was left. Ask once `fresh` has run out. */
  cursors(): Conversation["cursors"] {
    const moved = this.#readings.entries()
      .map(([name, { cursor, lookedAt }]) => [name, { ...cursor(), lookedAt }]);
    return { ...this.inStep ? this.before.cursors : {}, ...Object.fromEntries(moved) };
  }

  /** An agent's events are known by their ids. Plain ones are compared as they would be stored. */
  #newIn({ events, format, fromStart, isKnown }: FileReading): Iterable<MaskedEvent> {
    const mask = eventMasker(this.#repo, this.#ownRules);
    const all = Iterator.from(events);
    if (format !== "plain") return all.filter(({ id }) => this.#held.isNewId(id)).map(mask);
    if (!fromStart) return all.map(mask);
    if (!isKnown) return this.#held.newInUnknownFile(all.map(mask));
    return all.map(mask).filter((event) => !this.#held.hasEvent(event));
  }
}

/** All that a conversation has spent, its sub-agents included. */
export function usageOf({ cursors }: Pick<Conversation, "cursors">): Usage {
  return Object.values(cursors).reduce((total, { usage }) => addUsage(total, usage), NO_USAGE);
}

/** The cursors say what the last look found, so that an archive need only look for new ones. */
function subagentsOf(
  live: LiveTranscript,
  context: Context,
  cursors: Conversation["cursors"],
): string[] {
  const at = cursors[cursorName(live.path, context)]?.lookedAt;
  const earlier = at === undefined ? undefined : { at, paths: Object.keys(cursors) };
  return ARCHIVES[live.agent].children(live, context.env, earlier);
}

function started({ key, agent, session }: Identified): Conversation {
  return { version: 1, key, agent, session, newest: null, cursors: {}, waiting: NOTHING_WAITING };
}
