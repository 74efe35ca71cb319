/** What reviewers and check runners say of a pull request. */
import { misuse } from "../../errors.ts";
import { type Oid, short } from "../../git/hash.ts";
import { isCapability } from "../../hub/capabilities.ts";
import { pickId } from "../../hub/ids.ts";
import type { Drafts } from "../../hub/kinds/kinds.ts";
import type { Check, Review } from "../../hub/kinds/pull.ts";
import { append } from "../append.ts";
import { resolveId } from "../lookup.ts";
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
  const review = { type: "review.submitted", decision, body } as const;
  return await judgeHead(workspace, prefix, head, (head) => ({ ...review, head }));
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
  const check = status === "started"
    ? { type: "check.started", name, provider } as const
    : { type: "check.completed", name, provider, status, url } as const;
  return await judgeHead(workspace, prefix, head, (head) => ({ ...check, head }));
}

/**
 * Appends a word on the head that `revision` names here, so that it never lands on a newer one unseen.
 * Publishing it brings any newer one, and only then can the user be told.
 */
async function judgeHead(
  workspace: Workspace,
  prefix: string,
  revision: string | undefined,
  draft: (head: Oid) => Drafts["pr"],
): Promise<string> {
  const { repo, hub, context } = workspace;
  const pr = await resolveId(workspace, "pr", prefix);
  let head: Oid | undefined;
  let present: Oid | null = null;
  const { ref, commit, records: [{ id }] } = await append(workspace, "pr", pr, (log) => {
    present = log!.state.head;
    return [draft(head ??= headOf(repo, log!.state, revision))];
  });
  if (repo.refs.get(ref) !== commit) present = (await hub.pull(pr))!.head;
  if (head !== present) {
    context.warn(`${short(head!)} is not this pull request's head; this counts only once it is`);
  }
  return id;
}
