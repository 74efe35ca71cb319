import type { Session } from "../kinds/session.ts";

/** A note's first colon is the end of its kind if it comes this early. */
const KIND_LENGTH = 23;

/** No one lesson may crowd the others out of the memory. */
const LESSON_LENGTH = 1000;

/**
 * What a session has to teach, each as one `kind: text` line: its notes, and the decisions that a
 * holder of `hub.approve` answered.
 */
export function lessonsOf({ notes, decisions }: Session): string[] {
  const answered = decisions.flatMap(({ question, answer }) =>
    answer?.instruction ? [`decision: ${question} → ${answer.chose}`] : []
  );
  return [...notes, ...answered].flatMap((note) => {
    // On one line, a note cannot pass for a second entry or for a citation.
    const line = note.replace(/[\s\p{Cc}]+/gu, " ").trim();
    const colon = line.indexOf(":");
    const hasKind = colon >= 1 && colon <= KIND_LENGTH && !line.startsWith("//", colon + 1);
    const kind = hasKind ? line.slice(0, colon).trim() : "note";
    const text = line.slice(hasKind ? colon + 1 : 0).trim();
    const cut = text.length > LESSON_LENGTH ? `${text.slice(0, LESSON_LENGTH)}…` : text;
    return text === "" ? [] : [`${kind}: ${cut}`.toWellFormed()];
  });
}
