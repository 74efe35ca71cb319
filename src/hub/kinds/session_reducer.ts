import type { Founding, Kind, Reducer, Step } from "../log/kind.ts";
import { type Said, type SessionEvent, sessionEvents, type SessionState } from "./session.ts";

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
        if (!step.isLegacy && !step.leansOnRedacted()) {
          return `${signer} has not resumed this session, which is another's`;
        }
        session.handovers.push({ ...said, announced: false });
      }
      participants.add(signer);
      session.exists = true;
      record(session, step, said);
    },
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
