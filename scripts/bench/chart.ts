import { meets, ratioOf } from "./results.ts";
import type { Row } from "./suite.ts";

const LABEL_WIDTH = 470;
const PLOT_WIDTH = 360;
const ROW_HEIGHT = 20;
const TOP = 44;
/** The scale runs from this many times better than the target to as many times worse. */
const REACH = 8;

/** How many times its allowance a row takes: under 1 meets the target. */
function shareOfTarget(row: Row): number {
  const ratio = ratioOf(row)!;
  return row.atMost === undefined ? row.atLeast! / ratio : ratio / row.atMost;
}

/** An SVG with a bar for each row that has a target: to the left if it is met, right if missed. */
export function chart(all: readonly Row[]): string {
  const rows = all.filter((row) => meets(row) !== undefined);
  const middle = LABEL_WIDTH + PLOT_WIDTH / 2;
  const x = (share: number): number =>
    Math.round(
      middle + Math.max(-1, Math.min(1, Math.log(share) / Math.log(REACH))) * PLOT_WIDTH / 2,
    );
  const [width, height] = [LABEL_WIDTH + PLOT_WIDTH + 40, TOP + rows.length * ROW_HEIGHT + 10];
  const ticks = {
    "8x better": 1 / 8,
    "2x better": 1 / 2,
    "target": 1,
    "2x worse": 2,
    "8x worse": 8,
  };

  const axis = Object.entries(ticks).map(([label, share]) =>
    `<path d="M${x(share)} ${TOP - 6}V${height - 6}" stroke="${
      share === 1 ? "#1d2127" : "#dfdbd3"
    }"/>` +
    `<text x="${x(share)}" y="${TOP - 14}" text-anchor="middle">${label}</text>`
  );
  const bars = rows.map((row, index) => {
    const [y, end] = [TOP + index * ROW_HEIGHT, x(shareOfTarget(row))];
    const label = row.work.replaceAll("`", "").replace(
      /[&<]/g,
      (char) => `&#${char.charCodeAt(0)};`,
    );
    return `<text x="${LABEL_WIDTH - 12}" y="${y + 11}" text-anchor="end">${label}</text>` +
      `<path d="M${middle} ${y + 7}H${end}" stroke-width="13" stroke="${
        meets(row) ? "#2e8b4a" : "#c8453a"
      }"/>`;
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="11">`,
    `<rect width="100%" height="100%" fill="#fff"/>`,
    ...axis,
    ...bars,
    "</svg>\n",
  ].join("\n");
}
