/** Takes content out of events, and leaves each one a JSON object with its id. */
import { type Fields, isFields } from "../../harness/fields.ts";
import { MASK } from "../../secrets/spans.ts";
import { eventOn } from "../events.ts";
import type { Point } from "../read.ts";

/** What a redaction removes: whole events, by id, and texts wherever they appear. */
export interface Removal {
  readonly events: readonly string[];
  readonly texts: readonly string[];
}

/**
 * Removes the texts from a string. Tool output is often JSON itself, so a text is also looked for
 * as it would be spelled inside that.
 */
export function textRemover(texts: readonly string[]): (text: string) => string {
  const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
  const spellings = new Set(texts.flatMap((text) => [text, escaped(text), escaped(escaped(text))]));
  const longestFirst = [...spellings].filter(Boolean).sort((a, b) => b.length - a.length);
  return (text) => longestFirst.reduce(outsideMasks, text);
}

/** What a Point says beside its conversation. */
export type Labels = Pick<Point, "manifest" | "change">;

/** A Point's title, code branch, and its commit's subject and paths, redacted. */
export function redactLabels(
  { manifest, change }: Labels,
  remove: (text: string) => string,
  removeFromTitle: (title: string) => string = remove,
): Labels {
  const git = { ...manifest.git, branch: manifest.git.branch && remove(manifest.git.branch) };
  return {
    manifest: { ...manifest, title: removeFromTitle(manifest.title), git },
    change: change && {
      ...change,
      subject: removeFromTitle(change.subject),
      files: change.files.filter(({ path }) => remove(path) === path),
    },
  };
}

/** A JSON value with `remove` applied to its strings and keys. The same value if nothing changes. */
function withoutTexts(value: unknown, remove: (text: string) => string): unknown {
  if (typeof value === "string") return remove(value);
  if (typeof value === "number") return remove(String(value)) === String(value) ? value : MASK;
  if (Array.isArray(value)) {
    const items = value.map((item) => withoutTexts(item, remove));
    return items.some((item, index) => item !== value[index]) ? items : value;
  }
  if (!isFields(value)) return value;
  const before = Object.entries(value);
  // The keys of records are their structure, so only one that is the whole text is removed.
  const after = before.map(([key, item]) => (
    [remove(key) === MASK ? MASK : key, withoutTexts(item, remove)] as const
  ));
  const same = after.every(([key, item], n) => key === before[n][0] && item === before[n][1]);
  return same ? value : Object.fromEntries(after);
}

/** A line of a session, redacted. The same string if nothing changes. */
export function redactLine(
  line: string,
  events: readonly string[],
  remove: (text: string) => string,
): string {
  const event = eventOn(line);
  if (!event) return remove(line);
  if (events.includes(String(event.id))) return tombstoneOf(line);
  // The id stays, so that a later save knows the event and does not store it again.
  const isEnvelope = isFields(event.record) && typeof event.agent === "string";
  const { id, ...fields } = event.redacted === true ? withoutFlag(event) : event;
  const content = isEnvelope ? event.record : fields;
  const cleaned = withoutTexts(content, remove) as Fields;
  if (cleaned === content || line === tombstoneOf(line)) return line;
  const rest = isEnvelope ? { ...event, record: cleaned } : { id, ...cleaned };
  return JSON.stringify({ ...rest, redacted: true });
}

/** What stands where a whole event was. */
export function tombstoneOf(line: string): string {
  return JSON.stringify({ id: eventOn(line)?.id, type: "redacted", text: MASK, redacted: true });
}

/** An event less the field that says that it was redacted. */
export function withoutFlag({ redacted: _, ...fields }: Fields): Fields {
  return fields;
}

/** Redacting twice changes nothing more, even if the text is part of the mask. */
function outsideMasks(text: string, spelling: string): string {
  if (!text.includes(spelling)) return text;
  if (spelling.includes(MASK)) return text.replaceAll(spelling, MASK);
  return text.split(MASK).map((part) => part.replaceAll(spelling, MASK)).join(MASK);
}
