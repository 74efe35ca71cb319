import { refusal, type WaymarkError } from "../errors.ts";
import type { RefUpdate } from "../git/refs/store.ts";

/** Why something may not be done, and the way forward. */
export interface Objection {
  readonly reason: string;
  readonly hint: string;
}

/** An objection, with the name of the rule that made it. */
export interface Refusal extends Objection {
  readonly rule: string;
}

/** The door's answer for one ref. */
export interface Verdict {
  readonly update: RefUpdate;
  readonly refusal: Refusal | null;
}

/** The rule that refuses an update whose ref is no longer at its `from`. */
export const STALE = "stale";

/** The rule that refuses a sound update because another in its atomic batch was refused. */
export const ATOMIC = "atomic";

/** Shorthand for an objection. */
export function refuse(reason: string, hint: string): Objection {
  return { reason, hint };
}

/** An objection as the error that a verb throws. */
export function errorOf({ reason, hint }: Objection): WaymarkError {
  return refusal(reason, hint);
}

/** The refusal that explains a batch: the first that is not merely another's consequence. */
export function causeOf(verdicts: readonly Verdict[]): Refusal | undefined {
  return verdicts.find(({ refusal }) => refusal && refusal.rule !== ATOMIC)?.refusal ?? undefined;
}

/** Throws the refusal that explains a batch, if it has one. */
export function demandAccepted(verdicts: readonly Verdict[]): void {
  const cause = causeOf(verdicts);
  if (cause) throw errorOf(cause);
}
