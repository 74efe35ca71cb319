/** What reviewers and check runners say of a pull request. */
import { misuse } from "../../errors.ts";
import { type Oid, short } from "../../git/hash.ts";
import type { Check, FoldedPull, Review } from "../../hub/kinds/pull.ts";
import { isCapability } from "../../hub/capabilities.ts";
import { pickId } from "../lookup.ts";
import type { Workspace } from "../workspace.ts";
import { appendToPull, headOf } from "./propose.ts";

export interface ReviewOptions {
  readonly decision: Review["decision"];
  /** By default, the pull request's present head. */
  readonly head?: string;
  readonly body?: string;
}

export interface CheckOptions {
  readonly name: string;
  readonly status: Check["status"];
  readonly head: string;
  readonly provider?: string;
  readonly url?: string;
}

/** Gives a verdict on one head, and returns the review's id. */
export async function reviewPull(
  workspace: Workspace,
  prefix: string,
  { decision, head, body }: ReviewOptions,
): Promise<string> {
  const [id] = await appendToPull(workspace, prefix, (pull) => [
    { type: "review.submitted", head: judgedHead(workspace, pull, head), decision, body },
  ]);
  return id;
}

/** Takes a review out of the count. */
export async function dismissReview(
  workspace: Workspace,
  prefix: string,
  { review, reason }: { readonly review: string; readonly reason?: string },
): Promise<void> {
  await appendToPull(workspace, prefix, ({ id, reviews }) => {
    const hint = `\`waymark pr show ${id}\` lists the reviews`;
    const ids = reviews.map((one) => one.id);
    return [{ type: "review.dismissed", review: pickId(ids, review, "review", hint), reason }];
  });
}

/** Reports a check of one head, and returns the event's id. */
export async function reportCheck(
  workspace: Workspace,
  prefix: string,
  { name, status, head, provider = "cli", url }: CheckOptions,
): Promise<string> {
  if (!isCapability(`hub.check:${name}`)) {
    throw misuse(`${JSON.stringify(name)} cannot name a check`, "give one word, such as test");
  }
  const [id] = await appendToPull(workspace, prefix, (pull) => {
    const check = { head: judgedHead(workspace, pull, head), name, provider };
    return status === "started"
      ? [{ type: "check.started", ...check }]
      : [{ type: "check.completed", ...check, status, url }];
  });
  return id;
}

function judgedHead({ repo, context }: Workspace, pull: FoldedPull, revision?: string): Oid {
  const head = headOf(repo, pull, revision);
  if (head !== pull.head) {
    context.warn(`${short(head)} is not this pull request's head; this counts only once it is`);
  }
  return head;
}
