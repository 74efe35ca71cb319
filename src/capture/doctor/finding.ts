/** What one of the doctor's checks found. */
export interface Finding {
  readonly check: string;
  /** `warn`: something is missed, or waits for the user. `fail`: something is broken. */
  readonly state: "ok" | "warn" | "fail";
  readonly detail: string;
  readonly hint: string | null;
}

export const ENABLE_AGAIN = "run `waymark enable` again";

export function ok(check: string, detail: string): Finding {
  return { check, state: "ok", detail, hint: null };
}

export function warn(check: string, detail: string, hint: string): Finding {
  return { check, state: "warn", detail, hint };
}

export function fail(check: string, detail: string, hint: string | null): Finding {
  return { check, state: "fail", detail, hint };
}
