import * as z from "zod/mini";
import type { Oid } from "../../git/hash.ts";
import type { DraftOf, EventOf } from "../log/events.ts";
import { many, maybe, maybeText, oid, prose, text, texts, typedOid } from "../log/fields.ts";
import type { Ledger } from "../log/fold.ts";
import type { Founding, Kind, Reducer, Step } from "../log/kind.ts";
import { OUTCOMES } from "./task.ts";

const role = z.enum(["user", "system"]);
const tokens = z._default(z.int().check(z.gte(0)), 0);
const usage = maybe(
  z.object({ inputTokens: tokens, outputTokens: tokens, costUsd: z.optional(z.number()) }),
);
const points = many(oid);
const transcript = z.object({
  hash: z.string().check(z.regex(/^sha256:[0-9a-f]{64}$/)),
  size: z.int(),
  media: text,
});

export const sessionEvents = {
  "session.opened": {
    agent: z.object({ kind: prose, model: prose, harness: prose }),
    context: maybe(z.object({ instructions: maybe(typedOid) })),
    task: z.optional(text),
    // git+ puts the prompt here, and opens again for each later one.
    prompt: z.optional(text),
    role: z.optional(role),
  },
  "session.prompted": { prompt: text, role: z._default(role, "user") },
  "session.planned": { plan: text },
  "session.produced": {
    commits: many(typedOid),
    refs: texts,
    pulls: texts,
    points,
    note: maybeText,
    usage,
  },
  "session.resumed": { principal: text, head: oid },
  "session.closed": {
    summary: maybeText,
    outcome: maybe(z.enum(OUTCOMES)),
    points,
    usage,
    transcript: maybe(transcript),
  },
  "decision.requested": { question: text, options: texts, refs: texts },
  "decision.resolved": { decision: text, chose: text, note: maybeText },
};

export type SessionEvent = EventOf<typeof sessionEvents>;
export type SessionDraft = DraftOf<typeof sessionEvents>;

/** A side object, as a session names it. */
export type Transcript = z.output<typeof transcript>;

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

interface SessionState {
  session: string;
  /** Some event of it counts. */
  exists: boolean;
  agent: { kind: string; model: string; harness: string } | null;
  /** The blob or tree of the standing instructions. */
  instructions: Oid | null;
  task: string | null;
  /** The keys that may append: the author, and those that resumed it. */
  participants: string[];
  /** A hand-over is unannounced if git+ stored it, with no `session.resumed`. */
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

export type Session = Readonly<SessionState> & Ledger;

/** One principal's account of its own work, joined by those who take the work over. */
export const sessionKind: Kind<SessionEvent, SessionState> = {
  name: "session",
  events: sessionEvents,
  opening: "session.opened",
  needs: ({ type }) => type === "decision.resolved" ? [] : ["hub.session"],
  reducer,
};

function reducer({ id, founders }: Founding): Reducer<SessionEvent, SessionState> {
  const participants = new Set(founders);
  const session: SessionState = {
    session: id,
    exists: false,
    agent: null,
    instructions: null,
    task: null,
    participants: [],
    handovers: [],
    prompts: [],
    plans: [],
    commits: [],
    refs: [],
    pulls: [],
    points: [],
    notes: [],
    decisions: [],
    usage: { inputTokens: 0, outputTokens: 0 },
    transcripts: [],
    closed: null,
  };
  return {
    apply(step) {
      const { event, signer } = step;
      const said = { id: step.id, signer, at: step.at };
      if (event.type === "decision.resolved") return answer(session, { ...step, event }, said);
      if (event.type === "session.resumed") {
        if (event.principal !== signer) return "it names another key than its signer";
        if (!step.follows(event.head)) return "the head that it names is not an earlier event";
        session.handovers.push({ ...said, announced: true });
      } else if (!participants.has(signer)) {
        if (!step.isLegacy) return `${signer} has not resumed this session, which is another's`;
        session.handovers.push({ ...said, announced: false });
      }
      participants.add(signer);
      session.exists = true;
      record(session, step, said);
    },
    redacted: (signer) => void participants.add(signer),
    finish: () => ({
      ...session,
      participants: [...participants],
      points: [...new Set(session.points)],
    }),
  };
}

function record(session: SessionState, { event, commit }: Step<SessionEvent>, said: Said): void {
  switch (event.type) {
    case "session.opened":
      if (session.agent === null) {
        session.agent = event.agent;
        session.instructions = event.context?.instructions ?? null;
        session.task = event.task ?? null;
      }
      if (event.prompt === undefined) return;
      session.prompts.push({ role: event.role ?? "user", prompt: event.prompt, ...said });
      return;
    case "session.prompted":
      session.prompts.push({ role: event.role, prompt: event.prompt, ...said });
      session.closed = null;
      return;
    case "session.resumed":
      session.closed = null;
      return;
    case "session.planned":
      session.plans.push({ plan: event.plan, ...said });
      return;
    case "decision.requested": {
      const { question, options, refs } = event;
      session.decisions.push({
        ...said,
        commit,
        question,
        options,
        refs,
        chose: null,
        answer: null,
      });
      return;
    }
    case "session.produced":
      for (const list of ["commits", "refs", "pulls"] as const) {
        for (const item of event[list]) session[list].push(item);
      }
      if (event.note !== null) session.notes.push(event.note);
      break;
    case "session.closed":
      session.closed = { outcome: event.outcome, summary: event.summary, ...said };
      if (event.transcript) session.transcripts.push(event.transcript);
      break;
    default:
      return;
  }
  for (const point of event.points) session.points.push(point);
  session.usage.inputTokens += event.usage?.inputTokens ?? 0;
  session.usage.outputTokens += event.usage?.outputTokens ?? 0;
}

function answer(
  { decisions }: SessionState,
  step: Step<Extract<SessionEvent, { type: "decision.resolved" }>>,
  said: Said,
): string | void {
  const { decision: id, chose, note } = step.event;
  const index = decisions.findLastIndex((asked) => asked.id === id && step.follows(asked.commit));
  if (index < 0) return "it answers no decision of this session";
  const decision = decisions[index];
  if (decision.signer === step.signer) return "whoever asked a decision cannot answer it";

  const instruction = step.holds("hub.approve");
  if (decision.answer?.instruction && !instruction) return;
  decisions[index] = { ...decision, chose, answer: { ...said, chose, note, instruction } };
}
