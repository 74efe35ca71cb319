import type { PushReport, PushRequest } from "../../git/protocol/push.ts";
import type { RefUpdate } from "../../git/refs/store.ts";
import { ATOMIC, type Objection, STALE, type Verdict } from "../../policy/verdict.ts";
import { problemOf } from "../problem.ts";

/** A push of thousands of refs gets a reason for each, and the way forward for this many. */
const MAX_HINTS = 20;

/** What has been decided so far about each ref of a push. */
export class PushOutcome {
  readonly #objections = new Map<RefUpdate, Objection>();

  constructor(readonly updates: readonly RefUpdate[], readonly isAtomic: boolean) {}

  /** The updates that may still be applied, or, after the door, that were. */
  open(): RefUpdate[] {
    if (this.isAtomic && this.#objections.size > 0) return [];
    return this.updates.filter((update) => !this.#objections.has(update));
  }

  object(update: RefUpdate, objection: Objection | undefined): void {
    if (objection) this.#objections.set(update, objection);
  }

  /** Takes the door's verdicts. Clients know a lost race by git's own words for it. */
  take(verdicts: readonly Verdict[]): void {
    for (const { update, refusal } of verdicts) {
      if (!refusal || refusal.rule === ATOMIC) continue;
      this.object(update, refusal.rule === STALE ? { ...refusal, reason: "stale info" } : refusal);
    }
  }

  /** Refuses all that is open, as when the pack is unsound or the disk is full. */
  fail(error: unknown): void {
    const { error: reason, hint } = problemOf(error);
    for (const update of this.open()) this.object(update, { reason, hint: hint ?? "try again" });
  }

  /** Hints go on the side band if there is one, and otherwise beside each reason. */
  report({ capabilities }: PushRequest): PushReport {
    const hasBands = capabilities.includes("side-band-64k");
    const otherwise = this.open().length === 0 ? "atomic push failed" : undefined;
    const refs = this.updates.map((update) => {
      const objection = this.#objections.get(update);
      const reason = objection && !hasBands
        ? `${objection.reason}; ${objection.hint}`
        : objection?.reason;
      return { name: update.name, reason: reason ?? otherwise };
    });
    const notes = [...this.#objections].slice(0, MAX_HINTS).flatMap((
      [{ name }, { reason, hint }],
    ) => [
      `error: ${reason.includes(name) ? reason : `${name}: ${reason}`}`,
      `hint: ${hint}`,
    ]);
    return { refs, notes };
  }
}
