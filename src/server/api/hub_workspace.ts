import { notFound } from "../../errors.ts";
import { type Workspace, workspaceOf } from "../../verbs/workspace.ts";
import type { Visit } from "../visit.ts";

/** The workspace for a route under `/hub`. Where there is no genesis, there is nothing there. */
export async function hubWorkspace({ hub }: Visit): Promise<Workspace> {
  if (await hub.trust() !== null) return workspaceOf(hub);
  throw notFound("this repository has no hub identity", "run `waymark hub init` on the server");
}
