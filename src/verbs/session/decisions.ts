import { notFound } from "../../errors.ts";
import { pickId } from "../../hub/ids.ts";
import type { Page, PageRequest } from "../../hub/index/search.ts";
import type { Decision } from "../../hub/kinds/session.ts";
import { append } from "../append.ts";
import { requireTrust, resolveId } from "../lookup.ts";
import type { Workspace } from "../workspace.ts";
import { nonEmpty, refsNamed } from "../mentions.ts";
import { addEvent, type SessionWrite } from "./write.ts";

export interface Question {
  readonly question: string;
  readonly options?: readonly string[];
  readonly refs?: readonly string[];
}

export interface AnswerOptions {
  /** With none, the decision is looked for among the open ones of every session. */
  readonly session?: string;
  readonly decision: string;
  readonly chose: string;
  readonly note?: string;
}

export interface Answered extends SessionWrite {
  readonly decision: string;
  readonly chose: string;
  /** Whether the agent is handed this answer as an instruction, rather than as data. */
  readonly instruction: boolean;
}

/** A question that waits for an answer. */
export interface OpenDecision extends Decision {
  readonly session: string;
}

/** Asks for a decision. The event's id is the decision's. */
export function askDecision(
  workspace: Workspace,
  session: string,
  { question, options = [], refs }: Question,
): Promise<SessionWrite> {
  return addEvent(workspace, session, {
    type: "decision.requested",
    question: nonEmpty(question, "question"),
    options: [...options],
    refs: refsNamed(workspace.repo, refs),
  });
}

/** Answers a decision. Any member but its asker may, without resuming the session. */
export async function answerDecision(
  workspace: Workspace,
  options: AnswerOptions,
): Promise<Answered> {
  const chose = nonEmpty(options.chose, "answer");
  const session = options.session === undefined
    ? await sessionAsking(workspace, options.decision)
    : await resolveId(workspace, "session", options.session);

  let decision = "";
  const { records: [{ id, commit }] } = await append(workspace, "session", session, (log) => {
    const hint = `\`waymark session show ${session}\` lists them`;
    decision = pickId(log!.state.decisions.map(({ id }) => id), options.decision, "decision", hint);
    return [{ type: "decision.resolved", decision, chose, note: options.note }];
  });
  if (workspace.syncs) {
    await (await import("../../sync/sessions.ts")).tellHolders(workspace, session);
  }
  const { decisions } = (await workspace.hub.session(session))!;
  const instruction = decisions.some(({ answer }) => answer?.id === id && answer.instruction);
  return { session, id, commit, decision, chose, instruction };
}

/** The decisions that nobody has answered. The page is one of sessions, so it may hold more. */
export async function openDecisions(
  workspace: Workspace,
  request: PageRequest = {},
): Promise<Page<OpenDecision>> {
  await requireTrust(workspace);
  const { items, nextCursor } = await workspace.hub.sessions({ ...request, decisions: "open" });
  const decisions = items.flatMap(({ session, openDecisions }) =>
    openDecisions.map((decision) => ({ session, ...decision }))
  );
  return { items: decisions, nextCursor };
}

async function sessionAsking(workspace: Workspace, prefix: string): Promise<string> {
  const { items } = await openDecisions(workspace);
  const hint = "`waymark session decisions` lists them; to answer one again, name its session";
  if (items.length === 0) throw notFound("no decision is open", hint);
  const id = pickId(items.map(({ id }) => id), prefix, "open decision", hint);
  return items.find((decision) => decision.id === id)!.session;
}
