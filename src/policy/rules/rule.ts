import { foreseen } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import type { RefStore, RefUpdate } from "../../git/refs/store.ts";
import type { Repository } from "../../git/repository.ts";
import type { Hub } from "../../hub/hub.ts";
import type { Trust } from "../../hub/trust/trust.ts";
import type { Caller } from "../caller.ts";
import { type Policy, readPolicy } from "../document.ts";
import type { Place } from "../place.ts";
import { type Rights, rightsOf } from "../rights.ts";
import type { Objection, Refusal } from "../verdict.ts";

/** Who asks, and the members and rules that are in force until their batch has passed. */
export interface Setting {
  readonly caller: Caller;
  readonly rights: Rights;
  readonly trust: Trust | null;
  readonly policy: Policy;
  readonly now: Date;
  readonly refs: RefStore;
}

/** One ref update, as it is known before any object has arrived. */
export interface Command extends Setting {
  readonly update: RefUpdate;
  readonly place: Place;
}

/** An update that sets a ref, with its objects at hand. */
export interface Change extends Command {
  readonly to: Oid;
  /** The repository with the quarantine's objects, and its refs as they are. */
  readonly repo: Repository;
  /** The hub with this update applied, and the hub refs that were accepted before it. */
  readonly hub: Hub;
  /** It is carried history, which must stay movable: checked for structure, and left to the fold. */
  readonly isHistory: boolean;
  readonly notes: Notes;
}

/** What the rules learn of a batch, for one another and for the transaction. */
export interface Notes {
  /** The hub refs accepted so far, with their new values. */
  readonly tips: Map<string, Oid>;
  /** Other refs that a verdict rests on, with the values that were judged. */
  readonly premises: Map<string, Oid>;
  /** The logs in which something redacted is still to be deleted. */
  readonly redacted: Set<string>;
  /** The other logs, each with the preview that has read and verified it. */
  readonly previews: Map<string, Hub>;
}

/** Says nothing if it has no objection. */
export type Rule<Case> = (subject: Case) => Objection | void | Promise<Objection | void>;

/** Rules by name, in the order that they are asked. */
export type RuleList<Case> = Readonly<Record<string, Rule<Case>>>;

/** The setting as the repository stands now. */
export async function settingOf(hub: Hub, caller: Caller): Promise<Setting> {
  const trust = await hub.trust();
  const now = hub.context.now();
  const rights = rightsOf(trust, caller, now);
  return { caller, rights, trust, policy: readPolicy(hub.repo), now, refs: hub.repo.refs };
}

/** The first objection among the rules. What a rule cannot read, it refuses. */
export async function ask<Case>(rules: RuleList<Case>, subject: Case): Promise<Refusal | null> {
  for (const rule in rules) {
    try {
      // Most rules answer at once, and a large fetch asks each of them thousands of times.
      const answer = rules[rule](subject);
      const objection = answer instanceof Promise ? await answer : answer;
      if (objection) return { rule, ...objection };
    } catch (error) {
      const { message: reason, hint = "check it with `waymark fsck`" } = foreseen(error);
      return { rule, reason, hint };
    }
  }
  return null;
}
