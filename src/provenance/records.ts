/** The signed side of `why`: the sessions, tasks and pull requests that concern a commit. */
import type { Oid } from "../git/hash.ts";
import type { Hub } from "../hub/hub.ts";
import type { Logs } from "../hub/kinds/kinds.ts";
import type { ListedPull } from "../hub/kinds/pull.ts";
import type { Decision, Session } from "../hub/kinds/session.ts";
import type { Task } from "../hub/kinds/task.ts";
import type { Trust } from "../hub/trust/trust.ts";
import { MAX_LINKED_POINTS, MAX_LINKED_RECORDS } from "./limits.ts";
import { type Principal, principalOf } from "./signature.ts";

/** What is known of a commit before the hub is asked. */
export interface Leads {
  readonly commit: Oid;
  /** The commits that it was made from. */
  readonly originals: readonly Oid[];
  /** The sessions that its message or its Points name. */
  readonly sessions: readonly string[];
}

/** A prompt whose signer the trust log vouches for. */
export interface SignedPrompt {
  readonly text: string;
  readonly at: string;
  readonly event: string;
  readonly signer: Principal;
}

export interface SessionStory {
  readonly session: string;
  /** Whether an accepted record of it is here. A trailer may name one that was never published. */
  readonly found: boolean;
  /** What a signed `session.produced` names: this `commit`, or an `original` of it. */
  readonly produced: "commit" | "original" | null;
  /** The Points that the event names. */
  readonly points: readonly Oid[];
  /** Who signed that event, or else who opened the session. */
  readonly signer: Principal | null;
  /** As the signer states it. Nothing verifies the model. */
  readonly agent: Session["agent"];
  /** The last prompts before that event, oldest first. */
  readonly prompts: readonly SignedPrompt[];
  readonly decisions: readonly Decision[];
  /** How many of its events were redacted. */
  readonly redacted: number;
}

export interface PullStory extends Pick<ListedPull, "title" | "state" | "base" | "head"> {
  readonly pull: string;
  readonly approvals: readonly Principal[];
  readonly checks: readonly { readonly name: string; readonly status: string }[];
}

export interface TaskStory extends Pick<Task, "task" | "title"> {
  readonly outcome: string | null;
}

export interface Records {
  readonly sessions: readonly SessionStory[];
  readonly tasks: readonly TaskStory[];
  readonly pulls: readonly PullStory[];
}

const limit = MAX_LINKED_RECORDS;

export async function findRecords(hub: Hub | null, leads: Leads): Promise<Records> {
  const trust = await hub?.trust();
  if (!hub || !trust) return { sessions: leads.sessions.map(unpublished), tasks: [], pulls: [] };

  const commits = [leads.commit, ...leads.originals].slice(0, limit);
  const ids = new Set(leads.sessions);
  // Anyone's session may claim any commit, so a commit that names its own is believed first.
  if (ids.size === 0) {
    for (const commit of commits) {
      for (const { session } of (await hub.sessions({ commit, limit })).items) ids.add(session);
    }
  }

  const sessions: SessionStory[] = [];
  const states: Session[] = [];
  for (const id of [...ids].slice(0, limit)) {
    const log = await hub.logOf("session", id);
    sessions.push(log?.state.exists ? tellSession(log, leads, trust) : unpublished(id));
    if (log?.state.exists) states.push(log.state);
  }
  const pulls = await findPulls(hub, commits, states);
  return {
    sessions,
    tasks: (await findTasks(hub, states, pulls)).map(tellTask),
    pulls: pulls.map((pull) => tellPull(pull, trust)),
  };
}

/** A pull request knows only its heads, so the session's later commits lead to it too. */
async function findPulls(
  hub: Hub,
  commits: readonly Oid[],
  sessions: Session[],
): Promise<ListedPull[]> {
  const proposing = async (heads: Iterable<Oid>): Promise<ListedPull[]> => {
    const found: ListedPull[] = [];
    for (const commit of heads) found.push(...(await hub.pulls({ commit, limit })).items);
    return found;
  };
  const direct = await proposing(commits);
  if (direct.length > 0) return distinct(direct, ({ id }) => id);

  const later = sessions.flatMap((session) => {
    const position = session.commits.findIndex((commit) => commits.includes(commit));
    return position < 0 ? session.commits.slice(-limit) : session.commits.slice(position + 1);
  });
  const [first] = await proposing(later.slice(0, limit));
  if (first) return [first];
  const named = sessions.flatMap(({ pulls }) => pulls).slice(-limit);
  return distinct(await Promise.all(named.map((id) => hub.pull(id))), ({ id }) => id);
}

async function findTasks(hub: Hub, sessions: Session[], pulls: ListedPull[]): Promise<Task[]> {
  const found: (Task | null)[] = [];
  for (const { session, task } of sessions) {
    if (task !== null) found.push(await hub.task(task));
    found.push(...(await hub.tasks({ session, limit })).items);
  }
  for (const { id } of pulls) found.push(...(await hub.tasks({ pull: id, limit })).items);
  return distinct(found, ({ task }) => task).filter(({ exists }) => exists);
}

function tellSession(
  { state, records }: Logs["session"],
  leads: Leads,
  trust: Trust,
): SessionStory {
  const accepted = records.filter(({ status }) => status === "accepted");
  const producing = (commits: readonly Oid[]): number =>
    accepted.findIndex(({ event }) =>
      event?.type === "session.produced" && event.commits.some((id) => commits.includes(id))
    );
  const [own, original] = [producing([leads.commit]), producing(leads.originals)];
  const { event, signer = state.author } = accepted[own] ?? accepted[original] ?? {};

  // A rewrite is recorded later than the work, so the original's event marks the prompt better.
  const mark = [original, own, accepted.length].find((position) => position >= 0)!;
  const earlier = new Set(accepted.slice(0, mark + 1).map(({ id }) => id));
  const prompts = state.prompts.filter(({ id, role }) => role === "user" && earlier.has(id));
  return {
    session: state.session,
    found: true,
    produced: own >= 0 ? "commit" : original >= 0 ? "original" : null,
    points: event?.type === "session.produced" ? event.points.slice(0, MAX_LINKED_POINTS) : [],
    signer: signer === null ? null : principalOf(trust, signer),
    agent: state.agent,
    prompts: prompts.slice(-limit).map(({ prompt, at, id, signer }) => (
      { text: prompt, at, event: id, signer: principalOf(trust, signer) }
    )),
    decisions: state.decisions.slice(-limit),
    redacted: state.redacted.length,
  };
}

function unpublished(session: string): SessionStory {
  const nothing = { produced: null, signer: null, agent: null, prompts: [], decisions: [] };
  return { session, found: false, ...nothing, points: [], redacted: 0 };
}

function tellPull(pull: ListedPull, trust: Trust): PullStory {
  const { id, title, state, base, head } = pull;
  const approvals = pull.approvals.map((key) => principalOf(trust, key));
  const checks = pull.headChecks.map(({ name, status }) => ({ name, status }));
  return { pull: id, title, state, base, head, approvals, checks };
}

function tellTask({ task, title, closed }: Task): TaskStory {
  return { task, title, outcome: closed?.outcome ?? null };
}

function distinct<T>(items: readonly (T | null)[], idOf: (item: T) => string): T[] {
  const present = items.filter((item) => item !== null);
  return [...new Map(present.map((item) => [idOf(item), item])).values()].slice(0, limit);
}
