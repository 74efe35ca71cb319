import { short } from "../../git/hash.ts";
import { nameOf } from "../../provenance/signature.ts";
import type { CommitVerdict } from "../../provenance/verify.ts";
import { counted, oneLine } from "../../text.ts";
import type { Verification } from "../../verbs/provenance/verify.ts";
import { dim, green, red } from "../style.ts";

/** GitHub refuses a summary over 1 MiB, and nobody reads a longer table. */
const MARKDOWN_ROWS = 500;

/** One sentence on the whole range. */
export function conclusionOf({ range, commits, skipped }: Verification): string {
  const failed = commits.filter(({ ok }) => !ok).length;
  const total = `${counted(commits.length, "commit")} in ${range}`;
  const unasked = skipped.length > 0 ? ` (not checked: ${skipped.join(", ")})` : "";
  return `${failed > 0 ? `${failed} of ${total} failed` : `verified ${total}`}${unasked}`;
}

/** A line for each commit, and under a failed one its problems. */
export function describeVerification(verification: Verification): string {
  const lines = verification.commits.flatMap(verdictLines);
  return [...lines, ...verification.ok ? [conclusionOf(verification)] : []].join("\n");
}

/** A summary for a CI job's page or a pull request's comment. Failures come first. */
export function verificationMarkdown(verification: Verification): string {
  const { commits, ok, repo, trustHead } = verification;
  const rows = commits.toSorted((a, b) => Number(a.ok) - Number(b.ok)).slice(0, MARKDOWN_ROWS)
    .map((verdict) => [
      verdict.ok ? "passed" : "**failed**",
      `\`${short(verdict.commit)}\``,
      code(oneLine(verdict.subject, 72)),
      verdict.ok
        ? code(evidenceOf(verdict))
        : verdict.problems.map(({ reason }) => code(reason)).join("<br>"),
    ]);
  const hints = new Set(
    commits.flatMap(({ problems }) => problems.flatMap(({ hint }) => hint ?? [])),
  );
  const table = [["Result", "Commit", "Subject", "Detail"], ["---", "---", "---", "---"], ...rows];
  return [
    `## Waymark verify: ${ok ? "passed" : "failed"}`,
    `${code(conclusionOf(verification))}, against \`${repo}\` at trust head \`${
      short(trustHead)
    }\`.`,
    rows.length > 0 && table.map((row) => `| ${row.join(" | ")} |`).join("\n"),
    commits.length > rows.length && `${commits.length - rows.length} more commits are not listed.`,
    [...hints].slice(0, 10).map((hint) => `- ${code(hint)}`).join("\n"),
  ].filter(Boolean).join("\n\n") + "\n";
}

function verdictLines(verdict: CommitVerdict): string[] {
  const { ok, commit, subject, problems } = verdict;
  const details = ok
    ? [dim(evidenceOf(verdict))]
    : problems.flatMap(({ reason, hint }) => hint ? [reason, dim(hint)] : reason);
  const result = ok ? green("ok  ") : red("FAIL");
  const heading = `${result}  ${short(commit)}  ${oneLine(subject, 72)}`;
  return [heading, ...details.map((line) => `      ${line}`)];
}

function evidenceOf({ signer, session, provenance }: CommitVerdict): string {
  if (provenance === "merge") return "a merge that adds nothing";
  const signature = signer ? `signed by ${nameOf(signer)}` : "not signed";
  return `${signature}, ${session ? `session ${session}` : "no session"}`;
}

/** Text as a code span, the one place where a forge makes no link, mention or markup of it. */
function code(text: string): string {
  return `\`${oneLine(text).replaceAll("`", "'").replaceAll("|", "¦") || " "}\``;
}
