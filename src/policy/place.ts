import { isRefName } from "../git/refs/name.ts";
import { GENESIS_REF, parseLogRef, POLICY_REF, TRUST_REF } from "../hub/names.ts";
import { parsePointRef } from "../point/refs.ts";

/** What a ref is for, which decides the rules that it answers to. A `branch` holds code. */
export type Place =
  | "genesis"
  | "trust"
  | "policy"
  | "log"
  | "point"
  | "branch"
  | "other"
  | "reserved";

/** Folders in which Waymark alone chooses the names, and names that would block such a folder. */
const RESERVED =
  /^refs\/(hub|meta\/trust|meta\/policy|notes\/hub|heads\/point-context\/v1)(\/|$)|^refs\/(meta|notes|tags|heads|heads\/point-context)$/i;

/** The place of a ref. */
export function placeOf(name: string): Place {
  if (!name.startsWith("refs/") || !isRefName(name)) return "reserved";
  if (name === GENESIS_REF) return "genesis";
  if (name === TRUST_REF) return "trust";
  if (name === POLICY_REF) return "policy";
  if (parseLogRef(name)) return "log";
  if (parsePointRef(name)) return "point";
  if (RESERVED.test(name)) return "reserved";
  if (name.startsWith("refs/heads/")) return "branch";
  return /^refs\/heads\//i.test(name) ? "reserved" : "other";
}

/** Whether refs there only ever grow, and hold what the hub itself is made of. */
export function isHubPlace(place: Place): boolean {
  return place === "genesis" || place === "trust" || place === "policy" || place === "log";
}
