/** What went wrong, in the terms that decide an exit code or an HTTP status. */
export type ErrorKind = "failed" | "usage" | "refused" | "not-found";

/** The one error that Waymark shows to people: what happened, then what to do about it. */
export class WaymarkError extends Error {
  override readonly name: string = "WaymarkError";

  constructor(readonly kind: ErrorKind, message: string, readonly hint?: string) {
    super(message);
  }
}

/** The work could not be done. Exit 1. */
export function failure(message: string, hint?: string): WaymarkError {
  return new WaymarkError("failed", message, hint);
}

/** The request itself is malformed. Exit 2. */
export function misuse(message: string, hint?: string): WaymarkError {
  return new WaymarkError("usage", message, hint);
}

/** Policy, rights or a lost race said no. Exit 3. */
export function refusal(message: string, hint?: string): WaymarkError {
  return new WaymarkError("refused", message, hint);
}

/** The thing named does not exist. Exit 1. */
export function notFound(message: string, hint?: string): WaymarkError {
  return new WaymarkError("not-found", message, hint);
}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What to do about anything thrown, if it says. */
export function hintOf(error: unknown): string | undefined {
  return error instanceof WaymarkError ? error.hint : undefined;
}

/** For a `catch` that deals with what Waymark foresaw. Anything else is thrown on. */
export function foreseen(error: unknown): WaymarkError {
  if (error instanceof WaymarkError) return error;
  throw error;
}

/** The work's result, or `undefined` if it fails in a way that Waymark foresaw. */
export function unlessFailing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    foreseen(error);
  }
}

/** Whether the operating system reported it, as for a full disk. */
export function isSystemError(error: unknown): boolean {
  return /\(os error \d+\)/.test(messageOf(error));
}
