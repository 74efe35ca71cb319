/** The kinds of log under `refs/hub/`. Each is also the payload field that names its log. */
export const LOG_KINDS = ["session", "task", "pr"] as const;
export type LogKind = typeof LOG_KINDS[number];

/** What people call each kind. */
export const LOG_NOUNS: Readonly<Record<LogKind, string>> = {
  session: "session",
  task: "task",
  pr: "pull request",
};

export const HUB_PREFIX = "refs/hub/";
export const TRUST_PREFIX = "refs/meta/trust/";
export const GENESIS_REF = `${TRUST_PREFIX}genesis`;
export const TRUST_REF = `${TRUST_PREFIX}log`;
export const POLICY_REF = "refs/meta/policy";
export const MEMORY_REF = "refs/notes/hub/memory";

/** The SSHSIG namespace of every record, credential and envelope. */
export const SIGNATURE_NAMESPACE = "chr33s-git/hub/v1";

/** How a text ends when a session holds only its start. Its Point holds all of it. */
export const CUT_SHORT = "\n[cut short]";

/** One session, task or pull request. */
export interface LogName {
  readonly kind: LogKind;
  readonly id: string;
}

/** The ref of a log. With an empty id, the prefix of all logs of that kind. */
export function logRef(kind: LogKind, id: string): string {
  return `${HUB_PREFIX}${kind}/${id}`;
}

/** The log that a ref names, or null. Any one path part is read as an id, as git+ allows. */
export function parseLogRef(ref: string): LogName | null {
  const [, kind, id] = /^refs\/hub\/(session|task|pr)\/([^/]{1,128})$/.exec(ref) ?? [];
  return id === undefined ? null : { kind: kind as LogKind, id };
}

/** Whether the text is a lower-case UUID, as the id of a new log must be. */
export function isUuid(text: string): boolean {
  return /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/.test(text);
}
