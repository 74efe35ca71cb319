import type { Oid } from "../../git/hash.ts";
import type { SessionDraft, Transcript } from "../../hub/kinds/session.ts";
import type { Outcome } from "../../hub/kinds/task.ts";
import { logRef } from "../../hub/names.ts";
import type { Tail } from "../../hub/tail.ts";
import { newId } from "../../hub/write.ts";
import { appendAtTip, type Appended } from "../append.ts";
import { resolveId } from "../lookup.ts";
import type { Workspace } from "../workspace.ts";
import {
  commitsNamed,
  instructionsNamed,
  logsNamed,
  nonEmpty,
  pointsNamed,
  refsNamed,
} from "../mentions.ts";

/** An event that was added to a session. */
export interface SessionWrite {
  readonly session: string;
  /** The event's id. */
  readonly id: string;
  readonly commit: Oid;
}

export interface Prompt {
  readonly prompt: string;
  readonly role?: "user" | "system";
}

export interface OpenOptions extends Partial<Prompt> {
  readonly agent?: string;
  readonly model?: string;
  readonly harness?: string;
  /** An object id, `REVISION:PATH`, or a path at `HEAD`. */
  readonly instructions?: string;
  readonly task?: string;
}

/** Tokens that no earlier event of the session has reported, and the Points that hold the talk. */
interface Report {
  readonly inputTokens?: number;
  readonly outputTokens?: number;
  readonly points?: readonly string[];
}

export interface ProduceOptions extends Report {
  /** Revisions, or ranges as `A..B`. */
  readonly commits?: readonly string[];
  readonly refs?: readonly string[];
  readonly pulls?: readonly string[];
  /** Something learned, as `kind: text`, for the repository's memory. */
  readonly note?: string;
}

export interface CloseOptions extends Report {
  readonly summary?: string;
  readonly outcome?: Outcome;
  /** A side object that is stored already. */
  readonly transcript?: Transcript;
}

/**
 * As `append`, for events that depend on no more than the tail (`null` if new), and at a cost that
 * does not grow with it. In another's session it first appends `session.resumed`.
 */
export async function appendToSession(
  workspace: Workspace,
  id: string,
  draft: (tail: Tail | null, principal: string) => readonly SessionDraft[],
): Promise<Appended> {
  const { repo, hub } = workspace;
  const principal = (await workspace.signer()).publicKey.fingerprint;
  return await appendAtTip(workspace, logRef("session", id), async (tip, trust) => {
    const tail = tip === null ? null : await hub.reader.tail({ repo, trust, id, tip });
    const drafts = draft(tail, principal);
    if (!tail || drafts.length === 0 || tail.participants.includes(principal)) return drafts;
    return [{ type: "session.resumed", principal, head: tail.tip }, ...drafts];
  });
}

export async function openSession(
  workspace: Workspace,
  options: OpenOptions,
): Promise<SessionWrite> {
  const { agent: kind = "unknown", model, harness, prompt, role } = options;
  const instructions = options.instructions &&
    instructionsNamed(workspace, options.instructions);
  const [task] = await logsNamed(workspace, "task", options.task ? [options.task] : []);
  const session = newId(workspace.context.now());
  const { records: [{ id, commit }] } = await appendToSession(workspace, session, () => [
    {
      type: "session.opened",
      agent: { kind, model, harness },
      context: instructions ? { instructions } : null,
      task,
    },
    ...prompt === undefined ? [] : [prompted({ prompt, role })],
  ]);
  return { session, id, commit };
}

export function promptSession(
  workspace: Workspace,
  session: string,
  prompt: Prompt,
): Promise<SessionWrite> {
  return addEvent(workspace, session, prompted(prompt));
}

export function planSession(
  workspace: Workspace,
  session: string,
  { plan }: { readonly plan: string },
): Promise<SessionWrite> {
  return addEvent(workspace, session, { type: "session.planned", plan: nonEmpty(plan, "plan") });
}

/** Records what came of the work. It is what binds a commit's `Session:` trailer to the session. */
export async function produceSession(
  workspace: Workspace,
  session: string,
  options: ProduceOptions,
): Promise<SessionWrite> {
  return await addEvent(workspace, session, {
    type: "session.produced",
    commits: commitsNamed(workspace.repo, options.commits),
    refs: refsNamed(workspace.repo, options.refs),
    pulls: await logsNamed(workspace, "pr", options.pulls),
    note: options.note,
    ...await reported(workspace, options),
  });
}

/** Takes a session over, or up again, and says which of its events the signer has read. */
export async function resumeSession(workspace: Workspace, prefix: string): Promise<SessionWrite> {
  const session = await resolveId(workspace, "session", prefix);
  const principal = (await workspace.signer()).publicKey.fingerprint;
  const ref = logRef("session", session);
  const { records: [{ id, commit }] } = await appendAtTip(workspace, ref, (tip) => [
    { type: "session.resumed", principal, head: tip! },
  ]);
  return { session, id, commit };
}

export async function closeSession(
  workspace: Workspace,
  session: string,
  options: CloseOptions,
): Promise<SessionWrite> {
  const { summary, outcome = "completed", transcript } = options;
  const closed = { summary, outcome, transcript, ...await reported(workspace, options) };
  return await addEvent(workspace, session, { type: "session.closed", ...closed });
}

/** Adds one event to the session that a prefix names. */
export async function addEvent(
  workspace: Workspace,
  prefix: string,
  draft: SessionDraft,
): Promise<SessionWrite> {
  const session = await resolveId(workspace, "session", prefix);
  const { id, commit } = (await appendToSession(workspace, session, () => [draft])).records.at(-1)!;
  return { session, id, commit };
}

function prompted({ prompt, role }: Prompt): SessionDraft {
  return { type: "session.prompted", prompt: nonEmpty(prompt, "prompt"), role };
}

async function reported({ repo }: Workspace, { inputTokens, outputTokens, points }: Report) {
  const isCounted = inputTokens !== undefined || outputTokens !== undefined;
  return {
    points: await pointsNamed(repo, points),
    usage: isCounted ? { inputTokens, outputTokens } : null,
  };
}
