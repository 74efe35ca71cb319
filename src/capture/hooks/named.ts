import { sessionTrailers } from "../../policy/trailers.ts";

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** The session that a commit's message names. A squash may name several, and the last is its own. */
export function sessionNamedBy(message: string): string | undefined {
  return sessionsNamedBy(message).at(-1);
}

/** Every session that some commit messages name. */
export function sessionsNamedBy(messages: string): string[] {
  return sessionTrailers(messages).filter((value) => UUID.test(value));
}
