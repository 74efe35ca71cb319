import { text } from "../flags.ts";
import { writeFlags } from "../hub_flags.ts";

export const pr = text("PR", "The pull request, if it is not given as an argument");

/** For a command that appends to a pull request. */
export const pullFlags = { pr, ...writeFlags };
