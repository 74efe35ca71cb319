import { openWorkspace, type Workspace, workspaceIn } from "../../verbs/workspace.ts";
import type { CaptureConfig } from "../config.ts";
import type { Capture } from "../conversation.ts";

/** A clone with a key. */
export type Keyed = Omit<Capture, "config"> & {
  readonly config: Pick<CaptureConfig, "key" | "hub">;
};

/** Where the clone's sessions are written. Hooks stay off the network unless they ask to publish. */
export function openSessions(
  { repo, context, config }: Keyed,
  { publishes = false } = {},
): Workspace {
  const options = { key: config.key ?? undefined, noPush: !publishes };
  if (config.hub === null) return workspaceIn(repo, context, options);
  return openWorkspace(context, { ...config.hub, ...options });
}
