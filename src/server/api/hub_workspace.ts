import { misuse, notFound } from "../../errors.ts";
import { type LogKind, logRef } from "../../hub/names.ts";
import { type Workspace, workspaceOf } from "../../verbs/workspace.ts";
import type { Visit } from "../visit.ts";

/** The workspace for a route under `/hub`. Where there is no genesis, there is nothing there. */
export async function hubWorkspace({ hub }: Visit): Promise<Workspace> {
  if (await hub.trust() !== null) return workspaceOf(hub);
  throw notFound("this repository has no hub identity", "run `waymark hub init` on the server");
}

/** The same, for a listing. A cursor that no page gave must not read as the end of the list. */
export async function listingWorkspace(
  visit: Visit,
  kind: LogKind,
  { cursor }: { readonly cursor?: string },
): Promise<Workspace> {
  if (!cursor || visit.repo.refs.get(logRef(kind, cursor))) return await hubWorkspace(visit);
  throw misuse("the query: cursor is not of this listing", "give the last page's next_cursor");
}
