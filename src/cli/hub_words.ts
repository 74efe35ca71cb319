/** How the hub's records read to a person. */
import { formatDuration } from "../duration.ts";
import { short } from "../git/hash.ts";
import type { Hub } from "../hub/hub.ts";
import type { TimelineEvent } from "../hub/timeline.ts";
import { oneLine } from "../text.ts";
import { commentOf } from "../verbs/trust/subject.ts";
import { bold, dim, red, yellow } from "./style.ts";
import { table } from "./table.ts";

export interface Words {
  /** A key by the comment that it was granted with, and the start of its fingerprint. */
  who(fingerprint: string | null): string;
  /** A time as `3h ago` or `in 20m`. */
  when(time: string | null): string;
}

const SHORT_FINGERPRINT = "SHA256:".length + 6;

export async function wordsFor(hub: Hub): Promise<Words> {
  const { members } = await hub.requireTrust();
  const now = hub.context.now().getTime();
  return {
    who(fingerprint) {
      if (fingerprint === null) return "nobody";
      const name = oneLine(commentOf(members.get(fingerprint)?.grants.at(-1)?.publicKey), 32);
      return `${name} ${dim(fingerprint.slice(0, SHORT_FINGERPRINT))}`.trim();
    },
    when(time) {
      if (time === null) return "";
      const seconds = (Date.parse(time) - now) / 1000;
      return seconds > 0 ? `in ${formatDuration(seconds)}` : `${formatDuration(-seconds)} ago`;
    },
  };
}

/** Labelled values, less the empty ones. */
export function facts(values: Readonly<Record<string, string | null | undefined>>): string {
  const given = Object.entries(values).filter(([, value]) => value);
  return table(null, given.map(([label, value]) => [dim(label), value!]));
}

/** Text that somebody wrote, set in so that it cannot pass for a line of ours. */
export function quoted(text: string): string {
  return text.trimEnd().split(/\r?\n/).map((line) => `    ${line}`.trimEnd()).join("\n");
}

/** A log's records, one paragraph each. `tell` gives what an accepted event says. */
export function timeline<Event>(
  events: readonly TimelineEvent<Event>[],
  { who, when }: Words,
  tell: (event: Event) => readonly (string | null | undefined)[],
): string {
  return events.map(({ id, type, commit, signer, at, status, reason, event }) => {
    if (status === "redacted") return `${yellow("redacted")}  ${dim(short(commit))}`;
    const heading = [
      bold(oneLine(type ?? "record")),
      who(signer),
      when(at),
      dim(oneLine(id ?? commit)),
    ];
    const body = event === null ? [red(`${status}: ${reason}`)] : tell(event);
    return [heading.join("  "), ...body.flatMap((text) => text ? quoted(text) : [])].join("\n");
  }).join("\n");
}
