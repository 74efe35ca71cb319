const LONGEST_PATH = 300;

/**
 * A request's path as it is logged: still percent-encoded, so that it is one line. The query is
 * left out, and so is a credential that was pasted in the wrong place.
 */
export function loggedPath(request: Request): string {
  const path = URL.parse(request.url)?.pathname ?? "-";
  return path.replace(/hub1(\.|%2e)[^/]*/gi, "[credential]").slice(0, LONGEST_PATH);
}

/** One answered request. */
export interface Logged {
  readonly at: Date;
  readonly address: string;
  /** The fingerprint of the key that it proved. */
  readonly subject: string | undefined;
  readonly request: Request;
  readonly status: number;
  readonly milliseconds: number;
}

/** The request's line in the log. */
export function logLine({ at, address, subject, request, status, milliseconds }: Logged): string {
  const asked = `${request.method} ${loggedPath(request)}`;
  const answered = `${status} ${milliseconds.toFixed(1)}ms`;
  return `${at.toISOString()} ${address} ${subject ?? "-"} ${asked} ${answered}`;
}
