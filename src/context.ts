/** Environment variables. */
export type Env = Readonly<Record<string, string | undefined>>;

/** What a piece of work may know of its surroundings. Passed in, so that tests can fix all of it. */
export interface Context {
  readonly cwd: string;
  readonly env: Env;
  now(): Date;
  /** Reports something that the caller should know, and that does not stop the work. */
  warn(message: string): void;
}
