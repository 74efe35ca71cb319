import type { FC } from "hono/jsx";
import { formatDuration } from "../../duration.ts";
import type { DailyUsage } from "../../hub/index/usage.ts";
import { type Budget, ownBudget, repositoryBudget } from "../../policy/budget.ts";
import { readRules } from "../../policy/document.ts";
import type { Page } from "../layout.tsx";
import { PAGE_SIZE } from "../limits.ts";
import { Card, Empty, List, Notice, PALETTE, Panel } from "../parts/boxes.tsx";
import { MemberLink, nameOf } from "../parts/links.tsx";
import { counted, grouped } from "../parts/words.tsx";
import type { View } from "../site.ts";
import { Chart, type Series } from "./chart.tsx";

const DAYS = 30;
const DAY_MS = 86_400_000;
/** Members past these share one colour. The last of the palette is the budget's. */
const COLOURED = PALETTE.length - 1;

const tokensOf = (rows: readonly DailyUsage[]): number =>
  rows.reduce((sum, row) => sum + row.inputTokens + row.outputTokens, 0);

/** The tokens that sessions reported, by day and member, against the budgets. */
export async function usagePage(view: View): Promise<Page> {
  const { hub, repo } = view.workspace;
  const rules = readRules(repo);
  const days = Array.from(
    { length: DAYS },
    (_, day) => new Date(+view.now - (DAYS - 1 - day) * DAY_MS).toISOString().slice(0, 10),
  );
  const usage = await hub.usage({ since: new Date(days[0]) });
  const members = [...Map.groupBy(usage, ({ signer }) => signer)].sort(([, a], [, b]) =>
    tokensOf(b) - tokensOf(a)
  );
  const daily = (rows: readonly DailyUsage[]): number[] =>
    days.map((day) => tokensOf(rows.filter((row) => row.day === day)));
  const series: Series[] = [
    ...members.slice(0, COLOURED).map(([key, rows], rank) => ({
      label: nameOf(view, key),
      tone: PALETTE[rank],
      values: daily(rows),
    })),
    {
      label: "others",
      tone: "soft",
      values: daily(members.slice(COLOURED).flatMap(([, rows]) => rows)),
    },
  ];
  const listed = await Promise.all(
    members.slice(0, PAGE_SIZE).map(async ([key, rows], rank) => (
      {
        key,
        tokens: tokensOf(rows),
        tone: series[Math.min(rank, series.length - 1)].tone,
        budget: await ownBudget(hub, rules, key),
      }
    )),
  );
  const budget = await repositoryBudget(hub, rules);
  const pace = budget && budget.windowSeconds > 0
    ? {
      value: budget.maxUsageTokens * DAY_MS / 1000 / budget.windowSeconds,
      label: "the budget, spread by day",
    }
    : undefined;
  return {
    title: "Usage",
    meta: `Tokens in the last ${DAYS} days, as sessions report them. Days are in UTC.`,
    above: usage.length > 0
      ? (
        <Panel>
          <Chart days={days} series={series} line={pace} />
        </Panel>
      )
      : (
        <Notice words={["enable", "--key", "KEY"]}>
          No session has reported usage. Captured agents do:
        </Notice>
      ),
    body: (
      <List
        title="By member"
        items={listed}
        empty={<Empty>Nobody yet.</Empty>}
        row={({ key, tokens, tone, budget }) => (
          <>
            <div class="line spread">
              <span>
                <span class={tone} aria-hidden="true">■</span> <MemberLink view={view} id={key} />
              </span>
              <span>{counted(tokens, "token")}</span>
            </div>
            {budget && <Spent budget={budget} />}
          </>
        )}
      />
    ),
    aside: <BudgetCard budget={budget} />,
  };
}

export const BudgetCard: FC<{ budget: Budget | null }> = ({ budget }) => (
  <Card title="Budget">
    {budget
      ? (
        <div class="body">
          <p>
            <span class="figure">{grouped(budget.remainingTokens)}</span> tokens left
          </p>
          <Spent budget={budget} />
        </div>
      )
      : (
        <Empty words={["hub", "policy", "set", "--budget", "TOKENS"]}>
          There is none. To set one:
        </Empty>
      )}
  </Card>
);

const Spent: FC<{ budget: Budget }> = (
  { budget: { usedTokens, maxUsageTokens, windowSeconds } },
) => {
  const share = usedTokens / maxUsageTokens;
  return (
    <label class="meta">
      <progress
        class={share >= 1 ? "bad" : share >= 0.8 ? "warn" : "good"}
        value={usedTokens}
        max={maxUsageTokens}
      />
      {grouped(usedTokens)} of {grouped(maxUsageTokens)}{" "}
      used{windowSeconds > 0 && ` in the last ${formatDuration(windowSeconds)}`}
    </label>
  );
};
