/** A resume is a boundary in the conversation that asked for it: the next Point starts there. */
import { decode } from "../../bytes.ts";
import { viewEvent } from "../../harness/view.ts";
import { lockCatalog } from "../../point/catalog.ts";
import { waitingLines, writeConversation } from "../../point/conversation.ts";
import { eventOn } from "../../point/events.ts";
import { readPosition } from "../../point/position.ts";
import { hold } from "../../point/waiting.ts";
import { underOwnRules } from "./own_rules.ts";
import { liveTranscripts } from "./save.ts";
import type { Scope } from "./scope.ts";

/**
 * Marks what was said so far as following from the active parents, before a resume changes them. It
 * is not dropped: the next save gives it a Point of its own. A turn that is under way is the one
 * that asked for the resume, so its prompt goes with what follows.
 */
export async function markBoundary(scope: Scope): Promise<void> {
  const { repo, context } = scope;
  const live = liveTranscripts(scope);
  if (!live) return;
  const from = await underOwnRules(repo, live);
  using catalog = lockCatalog(repo);
  const { parents } = readPosition(repo, catalog);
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
  writeConversation(repo, { ...after, boundary: { events, parents } });
}
