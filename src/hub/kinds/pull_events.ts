import * as z from "zod/mini";
import type { DraftOf, EventOf } from "../log/events.ts";
import { maybe, maybeText, oid, prose, refName, text } from "../log/fields.ts";

const check = () => ({ head: oid(), name: text(), provider: prose() });

export const pullEvents = {
  /** A later one changes the title, the description, the base and the head. */
  "pr.opened": () => ({ title: text(), description: prose(), base: refName(), head: oid() }),
  "pr.updated": () => ({ head: oid() }),
  "pr.closed": () => ({}),
  "pr.reopened": () => ({}),
  "pr.merged": () => ({ head: oid(), mergeCommit: oid(), baseCommit: maybe(oid()) }),
  "review.submitted": () => ({
    head: oid(),
    decision: z.enum(["approve", "reject", "comment"]),
    body: prose(),
  }),
  "review.dismissed": () => ({ review: text(), reason: prose() }),
  "comment.created": () => ({
    body: text(),
    head: maybe(oid()),
    path: maybeText(),
    side: maybe(z.enum(["old", "new"])),
    line: maybe(z.int()),
    contextHash: maybeText(),
  }),
  "comment.replied": () => ({ thread: text(), body: text() }),
  "comment.resolved": () => ({ thread: text() }),
  "comment.reopened": () => ({ thread: text() }),
  "check.started": check,
  "check.completed": () => ({
    ...check(),
    status: z.enum(["success", "failure", "neutral"]),
    url: maybeText(),
  }),
};

export type PullEvent = EventOf<typeof pullEvents>;
export type PullDraft = DraftOf<typeof pullEvents>;

/** The capabilities of which an event's signer needs one. Acting on another's work costs more. */
export function pullEventNeeds(event: PullEvent): readonly string[] {
  switch (event.type) {
    case "pr.opened":
    case "pr.updated":
    case "pr.closed":
    case "pr.reopened":
      return ["hub.create-pr", "hub.merge"];
    case "pr.merged":
      return ["hub.merge"];
    case "review.submitted":
      return [event.decision === "approve" ? "hub.approve" : "hub.review"];
    case "review.dismissed":
      return ["hub.review", "hub.approve"];
    case "check.started":
    case "check.completed":
      return [`hub.check:${event.name}`];
    default:
      return ["hub.comment"];
  }
}
