import { misuse } from "./errors.ts";

const SECONDS_IN: Readonly<Record<string, number>> = {
  "": 1,
  s: 1,
  m: 60,
  h: 3_600,
  d: 86_400,
  w: 604_800,
};

/** The seconds in `90`, `15m`, `1h` or `90d`, or `undefined` for any other text. */
export function secondsIn(text: string): number | undefined {
  const [, count, unit] = /^(\d{1,10}(?:\.\d+)?) ?([smhdw]?)$/.exec(text.trim().toLowerCase()) ??
    [];
  return count === undefined ? undefined : Number(count) * SECONDS_IN[unit];
}

/** As `secondsIn`, but throws for text that is no duration. */
export function parseDuration(text: string): number {
  const seconds = secondsIn(text);
  if (seconds !== undefined) return seconds;
  throw misuse(
    `${JSON.stringify(text)} is not a duration`,
    "give seconds, or one like 15m, 1h, 90d",
  );
}

/** A span of time in its largest whole unit, such as `3h`. */
export function formatDuration(seconds: number): string {
  const unit = ["d", "h", "m"].find((unit) => seconds >= SECONDS_IN[unit]) ?? "s";
  return `${Math.floor(seconds / SECONDS_IN[unit])}${unit}`;
}
