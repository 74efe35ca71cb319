/** What one of the doctor's checks found. */
export interface Finding {
  /** `warn`: something is missed, or waits for the user. `fail`: something is broken. */
  readonly state: "ok" | "warn" | "fail";
  readonly detail: string;
  readonly hint: string | null;
}

export const ENABLE_AGAIN = "run `waymark enable` again";

export function ok(detail: string): Finding {
  return { state: "ok", detail, hint: null };
}

export function warn(detail: string, hint: string): Finding {
  return { state: "warn", detail, hint };
}

export function fail(detail: string, hint: string | null): Finding {
  return { state: "fail", detail, hint };
}
