import type { RefUpdate } from "../git/refs/store.ts";
import type { Caller } from "../policy/caller.ts";
import type { ReadAccess } from "../policy/read.ts";
import type { Site } from "./sites.ts";
import type { UpkeepResult, UpkeepTask } from "./upkeep/tasks.ts";

/** One request to one repository, from a caller who has the access that its route asks for. */
export interface Visit extends Site {
  readonly caller: Caller;
  /** What the caller could read when the request began. */
  readonly access: ReadAccess;
  /** The values of the route's `:parameters`. */
  readonly params: Readonly<Record<string, string>>;
  /** Throws if the request came in an envelope that was not signed for exactly these commands. */
  checkCommands(updates: readonly RefUpdate[]): void;
  /** Throws if the request came in an envelope that was not signed for this body. */
  checkBody(body: Uint8Array): void;
  /** Once refs have moved, sets off wake, webhooks, forwarding and gc. It never throws. */
  applied(updates: readonly RefUpdate[]): void;
  /** Has long work done on another thread. */
  upkeep<Task extends UpkeepTask>(task: Task): Promise<UpkeepResult<Task>>;
}
