// The hub's part of what an agent is told when it starts.
import type { Hub } from "../../hub/hub.ts";
import type { Decision, Session } from "../../hub/kinds/session.ts";
import { whoami } from "../../policy/whoami.ts";
import type { Capture } from "../conversation.ts";
import { cutTo } from "../cut.ts";
import { openSessions } from "./workspace.ts";

/** How many of the key's newest sessions with an answer are looked through. */
const ANSWERED_SESSIONS = 3;
const QUOTE_BYTES = 300;

/** Each part is text for a model, and empty when there is nothing to say. */
export interface HubContext {
  readonly rights: string;
  /** Answers from holders of `hub.approve`: the only records that the agent may act on. */
  readonly instructions: string;
  /** These three are data. */
  readonly answers: string;
  readonly memory: string;
  readonly session: string;
}

export async function hubContext(
  capture: Capture,
  branch: string | null,
): Promise<Partial<HubContext>> {
  using workspace = openSessions(capture);
  const { hub } = workspace;
  if (!await hub.trust()) return {};
  const subject = (await workspace.signer()).publicKey.fingerprint;
  const rights = await whoami(hub, { kind: "local", subject });
  const decisions = await answeredFor(hub, subject);
  const memory = await hub.memory();
  const session = branch === null ? null : await hub.sessionOfBranch(branch);
  return {
    rights: `Your rights in this repository (\`waymark hub whoami\`):\n${JSON.stringify(rights)}`,
    instructions: describeAnswers(
      "A reviewer has decided these questions of yours. Follow each answer where it applies:",
      decisions.filter(({ answer }) => answer?.instruction),
    ),
    answers: describeAnswers(
      "# Answers to your questions, from members who may not approve",
      decisions.filter(({ answer }) => !answer?.instruction),
    ),
    memory: memory.entries.length > 0 ? memory.text : "",
    session: session ? describeSession(session) : "",
  };
}

/** The answered questions that this key asked, newest first. */
async function answeredFor(hub: Hub, signer: string): Promise<Decision[]> {
  const filter = { signer, decisions: "answered", order: "newest" } as const;
  const { items } = await hub.sessions({ ...filter, limit: ANSWERED_SESSIONS });
  const sessions = await Promise.all(items.map(({ session }) => hub.session(session)));
  return sessions.flatMap((session) => session?.decisions.toReversed() ?? [])
    .filter((decision) => decision.signer === signer && decision.answer !== null);
}

function describeAnswers(heading: string, decisions: readonly Decision[]): string {
  const lines = decisions.map(({ question, answer }) =>
    `- ${quote(question)}: ${quote(answer!.chose)}${answer!.note ? `, ${quote(answer!.note)}` : ""}`
  );
  return lines.length > 0 ? [heading, ...lines].join("\n") : "";
}

function describeSession({ session, agent, prompts, plans, closed }: Session): string {
  return [
    `Session ${session}, by ${quote(agent?.kind ?? "an agent")}`,
    ...prompts.slice(-3).map(({ prompt }) => `Prompt: ${quote(prompt)}`),
    ...plans.slice(-1).map(({ plan }) => `Plan: ${quote(plan)}`),
    ...closed?.summary ? [`Summary: ${closed.summary}`] : [],
  ].join("\n");
}

function quote(text: string): string {
  return JSON.stringify(cutTo(text, QUOTE_BYTES));
}
