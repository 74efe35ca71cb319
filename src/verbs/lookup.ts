/** Finds what a verb names: here if it can, and else on the remote that this clone syncs with. */
import { findId } from "../hub/ids.ts";
import { type LogKind, logRef, parseLogRef } from "../hub/names.ts";
import type { Trust } from "../hub/trust/trust.ts";
import { fetchRecord } from "../sync/upstream.ts";
import { remoteNames } from "../transport/remote.ts";
import type { Workspace } from "./workspace.ts";

/** The trust log, folded; `null` if there is none. A fresh clone of a hub fetches it first. */
export async function findTrust(workspace: Workspace): Promise<Trust | null> {
  const { repo, hub, syncs } = workspace;
  const trust = await hub.trust();
  if (trust !== null || !syncs || repo.workTree === null) return trust;
  const { adoptRemote } = await import("../sync/adopt.ts");
  return await adoptRemote(workspace) ? await hub.trust() : null;
}

/** As `findTrust`, for an answer that would pass for the remote's in a clone that lacks it. */
export async function findTrustOrWarn(workspace: Workspace): Promise<void> {
  const { repo, context, syncs } = workspace;
  if (await findTrust(workspace) || !syncs || remoteNames(repo.config).length === 0) return;
  context.warn(
    "this clone has no hub identity; if its remote has one, `waymark hub enable` fetches it",
  );
}

/** As `findTrust`, for work that cannot go on without one. */
export async function requireTrust(workspace: Workspace): Promise<Trust> {
  return await findTrust(workspace) ?? await workspace.hub.requireTrust();
}

/** The id of the one log of this kind that starts with `prefix`. */
export async function resolveId(
  workspace: Workspace,
  kind: LogKind,
  prefix: string,
): Promise<string> {
  await requireTrust(workspace);
  const found = findId(workspace.repo.refs, kind, prefix);
  if (found !== null) return found;
  if (workspace.syncs && parseLogRef(logRef(kind, prefix))) {
    await fetchRecord(workspace, kind, prefix.toLowerCase());
  }
  return workspace.hub.resolveId(kind, prefix);
}
