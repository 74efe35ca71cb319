import type { FC } from "hono/jsx";
import type { Tone } from "../parts/boxes.tsx";
import { grouped } from "../parts/words.tsx";

/** One colour of a stacked chart, with a value for each day. */
export interface Series {
  readonly label: string;
  readonly tone: Tone;
  readonly values: readonly number[];
}

interface ChartProps {
  readonly days: readonly string[];
  readonly series: readonly Series[];
  /** A level to draw across the chart. */
  readonly line?: { readonly value: number; readonly label: string };
}

/** Percentages of the height that the plot leaves above and below itself, for labels. */
const TOP = 8;
const BOTTOM = 90;

/** Stacked bars, a day each. It is laid out in percentages, so its text keeps its size on a phone. */
export const Chart: FC<ChartProps> = ({ days, series, line }) => {
  const below = (index: number, day: number): number =>
    series.slice(0, index).reduce((sum, { values }) => sum + values[day], 0);
  const peak = roundUp(
    Math.max(1, line?.value ?? 0, ...days.map((_, day) => below(series.length, day))),
  );
  const y = (value: number): string => `${BOTTOM - (BOTTOM - TOP) * value / peak}%`;
  const slot = 100 / days.length;
  return (
    <svg class="chart" role="img" aria-label="Tokens a day, by member. The totals follow.">
      {[0, peak / 2, peak].map((value) => <line x1="0" x2="100%" y1={y(value)} y2={y(value)} />)}
      {series.flatMap(({ label, tone, values }, index) =>
        values.map((value, day) =>
          value > 0 && (
            <rect
              class={tone}
              x={`${(day + 0.12) * slot}%`}
              width={`${slot * 0.76}%`}
              y={y(below(index, day) + value)}
              height={`${(BOTTOM - TOP) * value / peak}%`}
            >
              <title>{`${days[day]}, ${label}: ${grouped(value)}`}</title>
            </rect>
          )
        )
      )}
      {[peak / 2, peak].map((value) => <text x="0" y={y(value)} dy="-4">{grouped(value)}</text>)}
      {line && (
        <>
          <line class="bad" x1="0" x2="100%" y1={y(line.value)} y2={y(line.value)} />
          <text x="50%" y={y(line.value)} dy="-4" text-anchor="middle">{line.label}</text>
        </>
      )}
      <text x="0" y="98%">{days[0]}</text>
      <text x="100%" y="98%" text-anchor="end">{days.at(-1)}</text>
    </svg>
  );
};

/** The next number that has one significant digit. */
function roundUp(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(value));
  return Math.ceil(value / unit) * unit;
}
