import { misuse, refusal, WaymarkError } from "../../errors.ts";
import { type Task, taskAt } from "../../hub/kinds/task.ts";
import { logRef } from "../../hub/names.ts";
import { Stranded } from "../../sync/report.ts";
import { refresh } from "../../sync/upstream.ts";
import { append } from "../append.ts";
import { requireTrust, resolveId } from "../lookup.ts";
import type { Workspace } from "../workspace.ts";

const DEFAULT_LEASE_SECONDS = 3600;

/** How many free tasks `nextTask` looks at in one go. */
const CANDIDATES = 16;

/** The events that begin or end a lease. */
const LEASE_EVENTS = new Set<string | null>(["task.claimed", "task.released", "task.closed"]);

export interface ClaimOptions {
  /** The lease, in seconds. */
  readonly ttl?: number;
}

/** The task is not free. Unlike other refusals, it says nothing of the next one. */
class Unavailable extends WaymarkError {
  constructor(message: string) {
    super("refused", message, "`waymark task next` claims one that is free");
  }
}

/**
 * Takes a lease on a task, or renews one that the signer held at `askedAt`. A claim that set out
 * to take a free task never turns into a renewal, so of many that race with one key, one wins.
 */
export async function claimTask(
  workspace: Workspace,
  prefix: string,
  { ttl, askedAt = workspace.context.now() }: ClaimOptions & { readonly askedAt?: Date } = {},
): Promise<Task> {
  const id = await resolveId(workspace, "task", prefix);
  const signer = (await workspace.signer()).publicKey.fingerprint;
  const { records } = (await workspace.hub.logOf("task", id))!;
  const last = records.findLast(({ status, type, at }) =>
    status === "accepted" && LEASE_EVENTS.has(type) && new Date(at!) <= askedAt
  );
  const renews = last?.signer === signer && last.event?.type === "task.claimed" &&
    new Date(last.event.expiresAt) > askedAt;
  return await lease(workspace, id, { ttl, renews });
}

/** Claims the oldest free task. Refuses if there is none. */
export async function nextTask(
  workspace: Workspace,
  options: ClaimOptions & { readonly parent?: string } = {},
): Promise<Task> {
  await requireTrust(workspace);
  if (workspace.syncs) await refresh(workspace, [logRef("task", "")]);
  const parent = options.parent ? await resolveId(workspace, "task", options.parent) : undefined;
  let cursor: string | null = null;
  do {
    const page = await workspace.hub.tasks({ state: "free", parent, cursor, limit: CANDIDATES });
    for (const { task } of page.items) {
      try {
        return await lease(workspace, task, { ttl: options.ttl, renews: false });
      } catch (error) {
        if (error instanceof Stranded) workspace.context.warn(error.message);
        else if (!(error instanceof Unavailable)) throw error;
      }
    }
    cursor = page.nextCursor;
  } while (cursor !== null);
  throw refusal(
    parent ? `no task under ${parent} is free` : "no task is free",
    "`waymark task list --all` shows who holds the rest",
  );
}

async function lease(
  workspace: Workspace,
  id: string,
  { ttl = DEFAULT_LEASE_SECONDS, renews }: ClaimOptions & { readonly renews: boolean },
): Promise<Task> {
  const signer = (await workspace.signer()).publicKey.fingerprint;
  await append(workspace, "task", id, (log) => {
    const now = workspace.context.now();
    const expiresAt = new Date(now.getTime() + ttl * 1000);
    if (!(expiresAt > now)) {
      throw misuse(`a lease cannot last ${ttl} seconds`, "give a duration such as 15m or 1h");
    }
    const { exists, closed, claim } = taskAt(log!.state, now);
    if (!exists) throw new Unavailable(`the opening of task ${id} is redacted or void`);
    if (closed) throw new Unavailable(`task ${id} is closed (${closed.outcome})`);
    if (claim && !(renews && claim.by === signer)) {
      throw new Unavailable(`task ${id} is held by ${claim.by} until ${claim.expiresAt}`);
    }
    return [{ type: "task.claimed", expiresAt: expiresAt.toISOString() }];
  }, { settled: true });
  return (await workspace.hub.task(id))!;
}
