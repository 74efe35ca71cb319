import { formatDuration } from "../../duration.ts";
import type { Budget } from "../../policy/budget.ts";
import type { Whoami } from "../../policy/whoami.ts";
import { whoami } from "../../verbs/trust/whoami.ts";
import { json } from "../flags.ts";
import { hubCommand, readFlags, showEither } from "../hub_flags.ts";
import { facts } from "../hub_words.ts";
import { green, red } from "../style.ts";
import { table } from "../table.ts";

export default hubCommand({
  flags: { ...readFlags, json },
  details: "Either half of the key will do. It exits 0 for a key that is no member, too.",
  example: "waymark hub whoami project --key ~/.ssh/agent-claude",
  async run({ workspace, flags, terminal }) {
    showEither(terminal, flags.json, await whoami(workspace), describe);
  },
});

function describe(self: Whoami): string {
  const age = self.trust?.ageSeconds ?? null;
  const about = facts({
    repository: self.repo ?? "has no identity",
    key: self.subject,
    obstacle: self.why && red(self.why),
    holds: self.capabilities.join(", "),
    expires: self.expiresAt,
    checkpoint: age === null ? null : `${formatDuration(age)} old`,
    budget: self.budget && describeBudget(self.budget),
    "own budget": self.memberBudget && describeBudget(self.memberBudget),
    provenance: self.requireProvenance ? "every new commit needs a Session: trailer" : null,
  });
  const branches = Object.entries(self.branches).map((
    [name, { push, why }],
  ) => [name, push === "allowed" ? green(push) : red(push), why.join("; ")]);
  return `${about}\n\n${table(["REF", "PUSH", "WHY"], branches)}`;
}

function describeBudget({ remainingTokens, maxUsageTokens, windowSeconds }: Budget): string {
  const window = windowSeconds > 0 ? ` in any ${formatDuration(windowSeconds)}` : "";
  return `${remainingTokens} of ${maxUsageTokens} tokens left${window}`;
}
