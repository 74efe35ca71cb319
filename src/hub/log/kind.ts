import type { Oid } from "../../git/hash.ts";
import type { LogKind } from "../names.ts";
import type { AnyEvent, EventTable } from "./events.ts";

/** An event whose signer had the right to write it, as a reducer sees it. */
export interface Step<Event> {
  readonly event: Event;
  readonly id: string;
  readonly commit: Oid;
  readonly at: string;
  readonly signer: string;
  /** It has no parent in the log. */
  readonly isRoot: boolean;
  /** It is stored history in git+'s form, written before the finer rules were enforced. */
  readonly isLegacy: boolean;
  /** Whether the signer held this capability too. */
  holds(capability: string): boolean;
  /** Whether the signer had seen that commit of the log. */
  follows(commit: Oid): boolean;
  /** Whether it may lean on a record of its signer's that is redacted, and could have been anything. */
  leansOnRedacted(): boolean;
}

/** Who began a log. */
export interface Founding {
  readonly id: string;
  /** The signer of its one valid root. Null if it has none, or several. */
  readonly author: string | null;
  /** The signers of all its valid roots. */
  readonly founders: readonly string[];
}

/** The fold of one log, in progress. It reads nothing but what it is handed. */
export interface Reducer<Event, State> {
  /** Applies the event, or changes nothing and returns the reason to set it aside. */
  apply(step: Step<Event>): string | void;
  finish(): State;
}

/** A kind of log: its events, what each costs, and how they fold. */
export interface Kind<Event extends AnyEvent, State> {
  readonly name: LogKind;
  /** The fields of each type of event. */
  readonly events: EventTable;
  /** The event that a log begins with. */
  readonly opening: Event["type"];
  /** The capabilities of which the signer needs one. With none listed, any member may. */
  needs(event: Event): readonly string[];
  reducer(founding: Founding): Reducer<Event, State>;
}
