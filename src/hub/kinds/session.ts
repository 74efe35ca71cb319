import * as z from "zod/mini";
import type { Oid } from "../../git/hash.ts";
import type { DraftOf, EventOf } from "../log/events.ts";
import {
  many,
  maybe,
  maybeText,
  oid,
  optionalText,
  prose,
  text,
  texts,
  typedOid,
} from "../log/fields.ts";
import type { LogFacts } from "../log/fold.ts";
import { OUTCOMES } from "./task.ts";

const role = () => z.enum(["user", "system"]);
const tokens = () => z._default(z.int().check(z.gte(0)), 0);
const usage = () =>
  maybe(
    z.object({ inputTokens: tokens(), outputTokens: tokens(), costUsd: z.optional(z.number()) }),
  );
const transcript = () =>
  z.object({
    hash: z.string().check(z.regex(/^sha256:[0-9a-f]{64}$/)),
    size: z.int(),
    media: text(),
  });

export const sessionEvents = {
  "session.opened": () => ({
    agent: z.object({ kind: prose(), model: prose(), harness: prose() }),
    context: maybe(z.object({ instructions: maybe(typedOid()) })),
    task: optionalText(),
    // git+ puts the prompt here, and opens again for each later one.
    prompt: optionalText(),
    role: z.optional(role()),
  }),
  "session.prompted": () => ({ prompt: text(), role: z._default(role(), "user") }),
  "session.planned": () => ({ plan: text() }),
  "session.produced": () => ({
    commits: many(typedOid()),
    refs: texts(),
    pulls: texts(),
    points: many(oid()),
    note: maybeText(),
    usage: usage(),
  }),
  "session.resumed": () => ({ principal: text(), head: oid() }),
  "session.closed": () => ({
    summary: maybeText(),
    outcome: maybe(z.enum(OUTCOMES)),
    points: many(oid()),
    usage: usage(),
    transcript: maybe(transcript()),
  }),
  "decision.requested": () => ({ question: text(), options: texts(), refs: texts() }),
  "decision.resolved": () => ({ decision: text(), chose: text(), note: maybeText() }),
};

export type SessionEvent = EventOf<typeof sessionEvents>;
export type SessionDraft = DraftOf<typeof sessionEvents>;

/** A side object, as a session names it. */
export type Transcript = z.output<ReturnType<typeof transcript>>;

/** Which event said it, who signed that, and when they say they did. */
export interface Said {
  readonly id: string;
  readonly signer: string;
  readonly at: string;
}

export interface Answer extends Said {
  readonly chose: string;
  readonly note: string | null;
  /** Its signer held `hub.approve`, so the agent may act on it. Any other answer is data. */
  readonly instruction: boolean;
}

export interface Decision extends Said {
  readonly commit: Oid;
  readonly question: string;
  readonly options: readonly string[];
  readonly refs: readonly string[];
  readonly chose: string | null;
  /** The last answer that is an instruction, else the last. */
  readonly answer: Answer | null;
}

export interface SessionState {
  session: string;
  /** Some event of it counts. */
  exists: boolean;
  agent: { kind: string; model: string; harness: string } | null;
  /** The blob or tree of the standing instructions. */
  instructions: Oid | null;
  task: string | null;
  /** The keys that may append: the author, and those that resumed it. */
  participants: string[];
  /** A hand-over is unannounced if it has no `session.resumed`: git+ stored it, or that is redacted. */
  handovers: (Said & { announced: boolean })[];
  prompts: (Said & { role: string; prompt: string })[];
  plans: (Said & { plan: string })[];
  commits: Oid[];
  refs: string[];
  pulls: string[];
  points: Oid[];
  notes: string[];
  decisions: Decision[];
  usage: { inputTokens: number; outputTokens: number };
  transcripts: Transcript[];
  /** Null again once work goes on. */
  closed: (Said & { outcome: string | null; summary: string | null }) | null;
}

export type Session = Readonly<SessionState> & LogFacts;
