import { misuse } from "../../errors.ts";
import { duration, type Flag, json, parsed, text, withDefault } from "../flags.ts";
import { writeFlags } from "../hub_flags.ts";

export const task = text("ID", "The task, if it is not given as an argument");

/** For a command that adds an event to a task. */
export const eventFlags = { ...writeFlags, task, json };

export const ttl = withDefault(duration("How long the lease lasts"), "1h");

/** An unset shell variable must not widen a choice to every task, nor file a task under none. */
export function parent(brief: string): Flag<string | undefined> {
  return parsed("TASK", brief, (word) => {
    if (word !== "") return word;
    throw misuse("it is empty", "name a task, or leave it out");
  });
}
