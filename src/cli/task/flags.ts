import { duration, json, text, withDefault } from "../flags.ts";
import { writeFlags } from "../hub_flags.ts";

export const task = text("ID", "The task, if it is not given as an argument");

/** For a command that adds an event to a task. */
export const eventFlags = { ...writeFlags, task, json };

export const ttl = withDefault(duration("How long the lease lasts"), "1h");
