/** What Waymark knows of a Point beyond its manifest goes in the trailers of its commit message. */
import * as z from "zod/mini";
import type { Oid } from "../git/hash.ts";
import { once } from "../once.ts";
import { oneLine } from "../text.ts";
import { eventOn } from "./events.ts";
import { printable } from "./printable.ts";

const changeSchema = once(() =>
  z.object({
    /** The author's time, in seconds, which a rebase keeps. */
    authored: z.int(),
    subject: z.string(),
    files: z.array(z.object({ path: z.string(), blob: z.nullable(z.string()) })),
  })
);

/** Enough of a code commit to know it again after a rebase or a squash. */
export type Change = z.infer<ReturnType<typeof changeSchema>>;

export interface Trailers {
  /** The ids that this Point had before redactions, oldest first. */
  readonly replaces: readonly Oid[];
  /** The signed session that the conversation belongs to. */
  readonly hubSession: string | null;
  readonly change: Change | null;
}

/** Many CI and preview services pass over a commit that says so, and a Point has nothing to build. */
const SKIP_CI = "[skip ci]";

/** A Point's commit message. */
export function formatMessage(title: string, { replaces, hubSession, change }: Trailers): string {
  const subject = oneLine(printable(title)) || "Point";
  const lines = [
    ...hubSession ? [`Point-Session: ${hubSession}`] : [],
    ...change ? [`Point-Change: ${JSON.stringify(change)}`] : [],
    ...replaces.map((id) => `Point-Replaces: ${id}`),
  ];
  return `${[subject, SKIP_CI, lines.join("\n")].filter(Boolean).join("\n\n")}\n`;
}

/** The first line is the title, which anyone may have typed, so it is never a trailer. */
export function parseTrailers(message: string): Trailers {
  const lines = message.split("\n").slice(1);
  const values = (name: string): string[] =>
    lines.filter((line) => line.startsWith(`${name}: `)).map((line) => line.slice(name.length + 2));
  const [change] = values("Point-Change");
  return {
    replaces: values("Point-Replaces").filter((id) => /^[0-9a-f]{40,64}$/.test(id)),
    hubSession: values("Point-Session")[0] ?? null,
    change: change ? changeSchema().safeParse(eventOn(change)).data ?? null : null,
  };
}
