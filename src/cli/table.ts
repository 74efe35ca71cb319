import { dim, withoutStyles } from "./style.ts";

/** Rows in aligned columns, under an optional header. No cell can start a row of its own. */
export function table(
  header: readonly string[] | null,
  rows: readonly (readonly string[])[],
): string {
  const lines = [...header ? [header.map(dim)] : [], ...rows]
    .map((row) => row.map((cell) => cell.replace(/[\t\r\n]+/g, " ")));
  const widthOf = (cell: string): number => withoutStyles(cell).length;
  const widths: number[] = [];
  for (const row of lines) {
    row.forEach((cell, column) => widths[column] = Math.max(widths[column] ?? 0, widthOf(cell)));
  }
  const pad = (cell: string, column: number): string =>
    cell + " ".repeat(widths[column] - widthOf(cell));
  return lines.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}
