/** How the commands that exchange records tell of it. */
import { failure, refusal } from "../../errors.ts";
import { describeProblem } from "../../sync/report.ts";
import type { Synced } from "../../verbs/sync/sync.ts";
import { text } from "../flags.ts";

/** Problems listed before the rest are only counted. */
const PROBLEMS_SHOWN = 20;

export const token = text("TOKEN", "A delegated credential to show the hub, in place of a key");

/** One line on what moved, or `idle` if nothing had to. */
export function describeSynced(synced: Synced, idle = "up to date"): string {
  const { remote, fetched, joined, pushed, transcripts, problems } = synced;
  const counts = Object.entries({ fetched, joined, pushed, "transcripts copied": transcripts })
    .filter(([, refs]) => refs.length > 0)
    .map(([what, refs]) => `${refs.length} ${what}`);
  return `${remote}: ${counts.join(", ") || (problems.length > 0 ? "nothing moved" : idle)}`;
}

/** Ends the command with an error if any ref had a problem. */
export function demandNoProblems(results: readonly Synced[]): void {
  const problems = results.flatMap(({ problems }) => problems);
  if (problems.length === 0) return;
  const lines = problems.slice(0, PROBLEMS_SHOWN).map(describeProblem);
  if (problems.length > PROBLEMS_SHOWN) lines.push(`and ${problems.length - PROBLEMS_SHOWN} more`);
  const make = problems.some(({ kind }) => kind === "refused") ? refusal : failure;
  throw make(lines.join("\n"), problems.find(({ hint }) => hint)?.hint ?? undefined);
}
