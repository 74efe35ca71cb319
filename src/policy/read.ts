import type { Hub } from "../hub/hub.ts";
import { logRef, MEMORY_REF } from "../hub/names.ts";
import { POINT_REFS } from "../point/refs.ts";
import type { Caller } from "./caller.ts";
import { readPolicy } from "./document.ts";
import { can, rightsOf } from "./rights.ts";

/** What a caller may read of one repository. */
export interface ReadAccess {
  /** Code, members, rules, tasks and pull requests. */
  readonly repo: boolean;
  /** What was said: sessions, transcripts, memory and Points. */
  readonly sessions: boolean;
  ref(name: string): boolean;
}

const CONVERSATIONS = [logRef("session", ""), MEMORY_REF, POINT_REFS];

const EVERYTHING: ReadAccess = { repo: true, sessions: true, ref: () => true };
const NOTHING: ReadAccess = { repo: false, sessions: false, ref: () => false };
const PUBLIC: ReadAccess = {
  repo: true,
  sessions: false,
  ref: (name) => !CONVERSATIONS.some((prefix) => name.startsWith(prefix)),
};

/** A repository with a genesis is private unless its rules say otherwise. */
export async function readAccess(hub: Hub, caller: Caller): Promise<ReadAccess> {
  if (caller.kind === "local") return EVERYTHING;
  const trust = await hub.trust();
  if (trust === null) return EVERYTHING;
  if (can(rightsOf(trust, caller, hub.context.now()), "repo.read")) return EVERYTHING;
  return readPolicy(hub.repo).rules.public ? PUBLIC : NOTHING;
}
