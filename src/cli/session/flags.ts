import { count, list, text } from "../flags.ts";
import { writeFlags } from "../hub_flags.ts";

export const session = text("ID", "The session, if it is not given as an argument");

/** For a command that adds an event to a session. */
export const eventFlags = { ...writeFlags, session };

export const reportFlags = {
  point: list(text("POINT", "A Point that holds the conversation")),
  inputTokens: count("Tokens read since the last report"),
  outputTokens: count("Tokens written since the last report"),
};
