import type { Saved } from "../../point/save.ts";
import { counted } from "../../text.ts";

/** What a save did, in a sentence. */
export function describeSaved({ points, branch, events, masked }: Saved): string {
  const chain = points.length > 1 ? ` as a chain of ${points.length} Points` : "";
  const place = branch === null ? "on no branch" : `on ${branch}`;
  return `saved ${counted(events, "event")} ${place}${chain}; masked ${counted(masked, "secret")}`;
}
