import { encode } from "../../bytes.ts";
import type { Database } from "../../cache/database.ts";
import { countLogs } from "../index/search.ts";
import { MAX_MEMORY_BYTES } from "../limits.ts";

export interface MemoryEntry {
  readonly kind: string;
  readonly text: string;
  /** How many sessions said it. */
  readonly observations: number;
  /** The newest of them. */
  readonly sessions: readonly string[];
}

/** What the sessions have learned. Agents wrote it: give it to a model only framed as data. */
export interface Memory {
  /** How many sessions it was distilled from. */
  readonly sessions: number;
  readonly entries: readonly MemoryEntry[];
  /** The note, as Markdown. */
  readonly text: string;
}

const CITATIONS = 3;

/** No entry is shorter, with its citation. */
const SHORTEST_ENTRY = 32;

/** The lessons that fit. Those with the fewest observations go first, and of them the oldest. */
export function distill(index: Database): Memory {
  const sessions = countLogs(index, { kind: "session", terms: [] });
  const ranked = index.all<{ lesson: string; seen: number }>(
    "SELECT lesson, seen FROM hub_lesson_ranks ORDER BY seen DESC, last DESC, lesson LIMIT ?",
    MAX_MEMORY_BYTES / SHORTEST_ENTRY,
  );
  const entries: MemoryEntry[] = [];
  let note = `# Repository memory, distilled from ${sessions} session(s)\n\n`;
  let size = note.length;
  for (const { lesson, seen } of ranked) {
    const select = "SELECT id FROM hub_lessons WHERE lesson = ? ORDER BY id DESC LIMIT ?";
    const cited = index.all<{ id: string }>(select, lesson, CITATIONS).map(({ id }) => id);
    const lines = `- ${lesson}\n  [${seen} observation(s); sessions ${cited.join(", ")}]\n`;
    size += encode(lines).length;
    if (size > MAX_MEMORY_BYTES) break;
    note += lines;
    const colon = lesson.indexOf(":");
    const [kind, text] = [lesson.slice(0, colon), lesson.slice(colon + 2)];
    entries.push({ kind, text, observations: seen, sessions: cited });
  }
  return { sessions, entries, text: note };
}
