import { refusal } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import type { Outcome, TaskDraft } from "../../hub/kinds/task.ts";
import { newId } from "../../hub/write.ts";
import { append } from "../append.ts";
import { resolveId } from "../lookup.ts";
import { logsNamed, nonEmpty, refsNamed } from "../mentions.ts";
import type { Workspace } from "../workspace.ts";

/** An event that was added to a task. */
export interface TaskWrite {
  readonly task: string;
  /** The event's id. */
  readonly id: string;
  readonly commit: Oid;
}

export interface OpenOptions {
  readonly title: string;
  readonly description?: string;
  readonly refs?: readonly string[];
  readonly pulls?: readonly string[];
  readonly parent?: string;
}

export interface CloseOptions {
  readonly outcome?: Outcome;
  /** What resolved it. */
  readonly pulls?: readonly string[];
  readonly sessions?: readonly string[];
}

export async function openTask(workspace: Workspace, options: OpenOptions): Promise<TaskWrite> {
  return await addEvent(workspace, newId(workspace.context.now()), {
    type: "task.opened",
    title: nonEmpty(options.title, "title"),
    description: options.description,
    refs: refsNamed(workspace.repo, options.refs),
    pulls: await logsNamed(workspace, "pr", options.pulls),
    parent: options.parent ? await resolveId(workspace, "task", options.parent) : undefined,
  });
}

/** Lets go of a lease early. */
export async function releaseTask(workspace: Workspace, prefix: string): Promise<TaskWrite> {
  const task = await resolveId(workspace, "task", prefix);
  return await addEvent(workspace, task, { type: "task.released" });
}

export async function closeTask(
  workspace: Workspace,
  prefix: string,
  { outcome = "completed", pulls, sessions }: CloseOptions = {},
): Promise<TaskWrite & { readonly outcome: Outcome }> {
  const written = await addEvent(workspace, await resolveId(workspace, "task", prefix), {
    type: "task.closed",
    outcome,
    pulls: await logsNamed(workspace, "pr", pulls),
    sessions: await logsNamed(workspace, "session", sessions),
  });
  return { ...written, outcome };
}

export async function reopenTask(workspace: Workspace, prefix: string): Promise<TaskWrite> {
  const task = await resolveId(workspace, "task", prefix);
  return await addEvent(workspace, task, { type: "task.reopened" });
}

/** Files a task under another, or with no parent detaches it. */
export async function reparentTask(
  workspace: Workspace,
  prefix: string,
  options: { readonly parent?: string },
): Promise<TaskWrite & { readonly parent: string | null }> {
  const task = await resolveId(workspace, "task", prefix);
  const parent = options.parent ? await resolveId(workspace, "task", options.parent) : null;
  const above = new Set<string>();
  for (let up = parent; up !== null && !above.has(up);) {
    if (up === task) {
      throw refusal(
        `filing ${task} under ${parent} would make a loop`,
        `first detach the one below with \`waymark task reparent ${parent}\``,
      );
    }
    above.add(up);
    up = (await workspace.hub.logOf("task", up))?.state.parent ?? null;
  }
  const reparented = { type: "task.reparented", parent: parent ?? "" } as const;
  return { ...await addEvent(workspace, task, reparented), parent };
}

async function addEvent(workspace: Workspace, task: string, draft: TaskDraft): Promise<TaskWrite> {
  const { records: [{ id, commit }] } = await append(workspace, "task", task, () => [draft]);
  return { task, id, commit };
}
