/** How each transport puts what a remote said into the terms of `Transport`. */
import type { Oid } from "../git/hash.ts";
import type { RefUpdate } from "../git/refs/store.ts";
import type { Repository } from "../git/repository.ts";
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

/** The mark of a listing, as the remote sent it. */
export async function markOfBytes(bytes: Uint8Array): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", bytes as Uint8Array<ArrayBuffer>);
  return new Uint8Array(digest).toHex();
}

/** A repository's own refs, in the form that a transport lists a remote's. */
export function tipsUnder({ refs }: Repository, prefixes: readonly string[]): Map<string, Oid> {
  const tips = new Map<string, Oid>();
  for (const prefix of prefixes) for (const { name, id } of refs.list(prefix)) tips.set(name, id);
  return tips;
}
