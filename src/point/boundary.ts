/** A resume is a boundary in the conversation that asked for it: the next Point starts there. */
import { decode } from "../bytes.ts";
import type { Context } from "../context.ts";
import type { Oid } from "../git/hash.ts";
import type { Repository } from "../git/repository.ts";
import { viewEvent } from "../harness/view.ts";
import type { Catalog } from "./catalog.ts";
import { waitingLines, writeConversation } from "./conversation.ts";
import { eventOn } from "./events.ts";
import type { Transcripts } from "./transcripts.ts";
import { hold } from "./waiting.ts";

/**
 * Marks what was said so far as following from `parents`, the active ones before the resume. It is
 * not dropped: the next save gives it a Point of its own. A turn that is under way is the one that
 * asked for the resume, so its prompt goes with what follows.
 */
export function markBoundary(
  repo: Repository,
  context: Context,
  catalog: Catalog,
  from: Transcripts,
  parents: readonly Oid[],
): void {
  const { after } = hold(repo, context, catalog, from);
  let turnStart = 0;
  let count = 0;
  let isAnswered = false;
  for (const line of waitingLines(repo, after.key)) {
    for (const { kind } of viewEvent(eventOn(decode(line))).items) {
      if (kind === "prompt") turnStart = count;
      if (kind !== "usage" && kind !== "note") isAnswered = kind === "reply";
    }
    count++;
  }
  const events = isAnswered ? count : turnStart;
  if (events === 0 || after.boundary) return;
  writeConversation(repo, { ...after, boundary: { events, parents: [...parents] } });
}
