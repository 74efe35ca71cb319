import { decode } from "../../bytes.ts";
import { misuse, refusal } from "../../errors.ts";
import { type Oid, short } from "../../git/hash.ts";
import { isAncestor } from "../../git/walk.ts";
import { pullEvents } from "../../hub/kinds/pull_events.ts";
import { decodePayload } from "../../hub/log/events.ts";
import { unqualify } from "../../hub/log/fields.ts";
import type { Caller } from "../../policy/caller.ts";
import { resolveId } from "../lookup.ts";
import { type SignedEvent, stageSigned } from "../submit.ts";
import { transact } from "../transact.ts";
import type { Workspace } from "../workspace.ts";
import { type Merged, readyPull } from "./merge.ts";

/** A `pr.merged` that someone signed, and the state of things that they signed it for. */
export interface SignedMerge extends SignedEvent {
  readonly pr: string;
  readonly head: string;
  /** The base's tip. With none, whatever it is. */
  readonly expected?: string | null;
}

/** Records a merge and moves the base to its merge commit, which must be here: both or neither. */
export async function submitMerge(
  workspace: Workspace,
  caller: Caller,
  merge: SignedMerge,
): Promise<Merged> {
  const { repo } = workspace;
  const pr = await resolveId(workspace, "pr", merge.pr);
  const head = unqualify(merge.head);
  const { envelope, event } = decodePayload(pullEvents, decode(merge.payload));
  if (event?.type !== "pr.merged" || envelope?.pr !== pr || event.head !== head) {
    throw misuse("the payload must be the pr.merged of this pull request and this head");
  }
  const commit: Oid = event.mergeCommit;

  return await transact(workspace, caller, async (objects) => {
    const { base } = await readyPull(workspace, pr, head);
    const from = repo.refs.get(base);
    if (merge.expected && unqualify(merge.expected) !== from) {
      throw refusal(`${base} has moved since this merge was signed`, "read it, and sign again");
    }
    if (objects.header(commit)?.type !== "commit" || !isAncestor(repo, head, commit)) {
      throw misuse(`the merge commit ${short(commit)} is not here, or does not hold the head`);
    }
    const record = await stageSigned(workspace, objects, merge);
    const updates = [...record.updates, { name: base, from, to: commit }];
    return { pr, base, commit, event: record.commit, updates };
  });
}
