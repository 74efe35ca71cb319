import type { Row } from "./suite.ts";

export const HEADER = "| Work | Waymark | Beside | Ratio | Target | Result |\n" +
  "| --- | --- | --- | --- | --- | --- |";

export function ratioOf({ amounts: [ours, other] }: Row): number | undefined {
  return other === null ? undefined : ours / other;
}

/** Whether a row meets its target; `undefined` if it has none or was not run. */
export function meets(row: Row): boolean | undefined {
  const ratio = ratioOf(row);
  if (ratio === undefined || (row.atMost ?? row.atLeast) === undefined) return undefined;
  return ratio <= (row.atMost ?? Infinity) && ratio >= (row.atLeast ?? -Infinity);
}

/** A row of a Markdown table. */
export function formatRow(row: Row): string {
  const { work, beside, amounts: [ours, other], unit = "ms", atMost, atLeast, note } = row;
  const amount = (value: number): string => `${Number(value.toPrecision(3))} ${unit}`;
  const met = meets(row);
  const cells = [
    note ? `${work} (${note})` : work,
    amount(ours),
    `${beside}: ${other === null ? "not run" : amount(other)}`,
    ratioOf(row)?.toFixed(2).concat("x") ?? "",
    atMost !== undefined ? `≤ ${atMost}x` : atLeast !== undefined ? `≥ ${atLeast}x` : "",
    met === undefined ? "" : met ? "met" : "**missed**",
  ];
  return `| ${cells.join(" | ")} |`;
}
