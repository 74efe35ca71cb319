import type { Hub } from "../../hub/hub.ts";
import { fsck } from "../../verbs/storage/fsck.ts";
import { gc } from "../../verbs/storage/gc.ts";

/** The work on a repository that is too long for the thread that answers requests. */
export const UPKEEP = {
  autoGc: (hub: Hub) => gc(hub, { auto: true }),
  gc: (hub: Hub) => gc(hub),
  fsck: (hub: Hub) => fsck(hub),
} as const;

export type UpkeepTask = keyof typeof UPKEEP;

export type UpkeepResult<Task extends UpkeepTask> = Awaited<ReturnType<typeof UPKEEP[Task]>>;
