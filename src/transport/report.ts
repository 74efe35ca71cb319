import type { RefUpdate } from "../git/refs/store.ts";
import type { PushResult } from "./transport.ts";

/** How git, forges and hubs say that a ref had moved, or was being moved. */
const LOST_RACE =
  /stale info|fetch first|failed to (update ref|lock)|cannot lock ref|incorrect old value|reference already exists|atomic transaction failed/;
const BYSTANDER = /atomic push fail/;

/** The result of an update that a remote turned down for `reason`. */
export function rejection(update: RefUpdate, reason: string): PushResult {
  const status = BYSTANDER.test(reason) ? "aborted" : LOST_RACE.test(reason) ? "stale" : "refused";
  return { update, status, reason };
}

/** The result of an update that a remote applied. */
export function acceptance(update: RefUpdate): PushResult {
  return { update, status: "ok", reason: "" };
}
