import { misuse, notFound } from "../../errors.ts";
import type { SessionSummary } from "../../hub/index/entries.ts";
import type { SessionFilter } from "../../hub/index/filters.ts";
import type { Page, PageRequest } from "../../hub/index/search.ts";
import type { Session, SessionEvent } from "../../hub/kinds/session.ts";
import type { Tombstone } from "../../hub/log/events.ts";
import { logRef } from "../../hub/names.ts";
import { type TimelineEvent, timelineOf } from "../../hub/timeline.ts";
import { requireTrust, resolveId } from "../lookup.ts";
import type { Workspace } from "../workspace.ts";
import { commitsNamed, logsNamed, refsNamed } from "../mentions.ts";

/** A session with every record of its log. */
export interface ShownSession extends Session {
  readonly events: readonly TimelineEvent<SessionEvent | Tombstone>[];
}

export async function showSession(workspace: Workspace, prefix: string): Promise<ShownSession> {
  const id = await resolveId(workspace, "session", prefix);
  const log = (await workspace.hub.logOf("session", id))!;
  return { ...log.state, events: timelineOf(log) };
}

/** The session that most lately produced work on a branch: where that branch left off. */
export async function showBranchSession(workspace: Workspace, name: string): Promise<ShownSession> {
  await requireTrust(workspace);
  const [branch] = refsNamed(workspace.repo, [name]);
  let found = await workspace.hub.sessionOfBranch(branch);
  if (!found && workspace.syncs) {
    const { refresh } = await import("../../sync/upstream.ts");
    await refresh(workspace, [logRef("session", "")]);
    found = await workspace.hub.sessionOfBranch(branch);
  }
  if (found) return await showSession(workspace, found.session);
  throw notFound(
    `no session has produced work on ${branch}`,
    "`waymark session list` shows those that are here; `waymark hub sync --sessions` fetches more",
  );
}

/** Sessions, oldest first unless asked otherwise. A filter may give a revision or an id's start. */
export async function listSessions(
  workspace: Workspace,
  request: SessionFilter & PageRequest = {},
): Promise<Page<SessionSummary>> {
  await requireTrust(workspace);
  if (request.commit?.includes("..")) {
    throw misuse("sessions are listed by one commit, not a range");
  }
  const one = (value?: string): string[] => value === undefined ? [] : [value];
  const [commit] = commitsNamed(workspace.repo, one(request.commit));
  const [branch] = refsNamed(workspace.repo, one(request.branch));
  const [pull] = await logsNamed(workspace, "pr", one(request.pull));
  const [task] = await logsNamed(workspace, "task", one(request.task));
  return await workspace.hub.sessions({ ...request, commit, branch, pull, task });
}
