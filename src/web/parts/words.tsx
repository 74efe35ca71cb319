import type { FC } from "hono/jsx";
import { formatDuration } from "../../duration.ts";
import { oneLine } from "../../text.ts";
import type { View } from "../site.ts";

/** A number with commas between its thousands. */
export function grouped(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** `1 file`, `2 files`. */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** A text with a capital at its start. */
export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The start of a text, on one line. */
export function gist(text: string, length: number = 140): string {
  return oneLine(text.slice(0, length * 4).toWellFormed(), length);
}

/** A text as the title of something, which must not be blank. */
export function titled(text: string, length?: number): string {
  return gist(text, length) || "Untitled";
}

/** A moment, as how far it is from now. The exact time shows on hover. */
export const When: FC<{ view: View; at: string | number | null }> = ({ view, at }) => {
  const date = new Date(at ?? NaN);
  if (Number.isNaN(date.getTime())) return null;
  const ahead = (date.getTime() - view.now.getTime()) / 1000;
  const span = formatDuration(Math.abs(ahead));
  const exact = date.toISOString();
  const near = ahead > 1 ? `in ${span}` : ahead > -60 ? "just now" : `${span} ago`;
  const isFar = Math.abs(ahead) > 99 * 86_400;
  return <time datetime={exact} title={exact}>{isFar ? exact.split("T")[0] : near}</time>;
};
