import { failure, refusal, WaymarkError } from "../errors.ts";

/** Why one ref could not be exchanged, or what was wrong with it. */
export interface Problem {
  readonly ref: string;
  /** `refused`: by a door, here or there. `rewound`: the remote dropped what it once had. */
  readonly kind: "refused" | "diverged" | "rewound" | "failed";
  readonly reason: string;
  readonly hint: string | null;
}

/** A log that one remote can never take, however often it is tried. */
export class Stranded extends WaymarkError {
  constructor(message: string, hint: string) {
    super("failed", message, hint);
  }
}

/** What an exchange has done so far, by ref. One ref's problem does not stop the others. */
export class Report {
  readonly fetched: Set<string> = new Set();
  readonly joined: Set<string> = new Set();
  readonly pushed: Set<string> = new Set();
  /** Refs that someone else moved first, on either side. They are tried again. */
  readonly stale: Set<string> = new Set();
  readonly #problems = new Map<string, Problem>();
  readonly #errors = new Map<string, WaymarkError>();

  get problems(): Problem[] {
    return [...this.#problems.values()];
  }

  /** Nothing moved, and nothing was wrong. */
  get isEmpty(): boolean {
    return [this.fetched, this.joined, this.pushed, this.#problems].every(({ size }) => size === 0);
  }

  /** Records a ref's problem. Its first is kept, as later ones follow from that. */
  problem(ref: string, kind: Problem["kind"], reason: string, hint?: string): void {
    if (!this.#problems.has(ref)) {
      this.#problems.set(ref, { ref, kind, reason, hint: hint ?? null });
    }
  }

  /** Records that a ref failed with this error. */
  fail(ref: string, error: WaymarkError): void {
    this.problem(ref, "failed", error.message, error.hint);
    this.#errors.set(ref, error);
  }

  /** One of the problems, as the error of a verb that cannot do without that ref. */
  errorOf(problem: Problem): WaymarkError {
    const make = problem.kind === "failed" ? failure : refusal;
    return this.#errors.get(problem.ref) ??
      make(describeProblem(problem), problem.hint ?? undefined);
  }
}

/** A problem as one line. */
export function describeProblem({ ref, reason }: Problem): string {
  return reason.includes(ref) ? reason : `${ref}: ${reason}`;
}
