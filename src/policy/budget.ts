import type { Hub } from "../hub/hub.ts";
import { memberBudget, type Rules } from "./document.ts";

/** A limit on the tokens that sessions report, and how much of it is spent. */
export interface Budget {
  readonly maxUsageTokens: number;
  /** 0 is all time. */
  readonly windowSeconds: number;
  readonly usedTokens: number;
  readonly remainingTokens: number;
}

/** The budget of the whole repository, if it has one. */
export function repositoryBudget(hub: Hub, rules: Rules): Promise<Budget | null> {
  return budgetOf(hub, rules, rules.maxUsageTokens);
}

/** One member's own budget, if they have one. */
export function ownBudget(hub: Hub, rules: Rules, subject: string): Promise<Budget | null> {
  return budgetOf(hub, rules, memberBudget(rules, subject), subject);
}

async function budgetOf(
  hub: Hub,
  { usageWindowSeconds: windowSeconds }: Rules,
  maxUsageTokens: number,
  signer?: string,
): Promise<Budget | null> {
  if (maxUsageTokens === 0) return null;
  const start = Math.max(0, hub.context.now().getTime() - windowSeconds * 1000);
  const since = windowSeconds > 0 ? new Date(start) : undefined;
  const usedTokens = await hub.usedTokens({ since, signer });
  const remainingTokens = Math.max(0, maxUsageTokens - usedTokens);
  return { maxUsageTokens, windowSeconds, usedTokens, remainingTokens };
}
