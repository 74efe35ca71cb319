/** Opening a pull request, and changing what it proposes. */
import { misuse, notFound, refusal } from "../../errors.ts";
import { isOid, type Oid } from "../../git/hash.ts";
import { branchName, branchRef } from "../../git/refs/name.ts";
import type { Repository } from "../../git/repository.ts";
import { findRevision, resolveRevision } from "../../git/revision.ts";
import type { Drafts } from "../../hub/kinds/kinds.ts";
import { type FoldedPull, isVoid } from "../../hub/kinds/pull.ts";
import { unqualify } from "../../hub/log/fields.ts";
import { logRef } from "../../hub/names.ts";
import { newId } from "../../hub/write.ts";
import { placeOf } from "../../policy/place.ts";
import { append } from "../append.ts";
import { resolveId } from "../lookup.ts";
import { nonEmpty } from "../mentions.ts";
import { catchUp } from "../transact.ts";
import type { Workspace } from "../workspace.ts";
import { defaultBranch, findBranch } from "./branches.ts";

export interface Proposal {
  readonly title: string;
  readonly description?: string;
  /** A branch; by default, the repository's default one. */
  readonly base?: string;
  /** Any revision; by default, a clone's `HEAD`. */
  readonly head?: string;
}

/** Opens a pull request, and gives its id. */
export async function openPull(workspace: Workspace, proposal: Proposal): Promise<string> {
  const { repo, context } = workspace;
  if (proposal.head === undefined && repo.workTree === null) {
    throw misuse("a pull request needs a head", "name a branch or a commit with --head");
  }
  const opening = {
    title: nonEmpty(proposal.title, "title"),
    description: proposal.description,
    base: checkedBase(workspace, proposal.base ?? defaultBranch(repo)),
    head: commitOf(repo, proposal.head ?? "HEAD"),
  };
  const id = newId(context.now());
  await append(workspace, "pr", id, () => [{ type: "pr.opened", ...opening }]);
  return id;
}

/** Changes the head, or the title, description or base. A new head or base makes reviews stale. */
export async function updatePull(
  workspace: Workspace,
  prefix: string,
  change: Partial<Proposal>,
): Promise<void> {
  const isRetold = [change.title, change.description, change.base].some((one) => one !== undefined);
  if (!isRetold && change.head === undefined) {
    throw misuse("nothing is to be changed", "give --head, --title, --description or --base");
  }
  const head = change.head === undefined ? undefined : commitOf(workspace.repo, change.head);
  const base = change.base === undefined ? undefined : checkedBase(workspace, change.base);
  await appendToPull(workspace, prefix, (pull) => {
    if (isVoid(pull) && base === undefined) {
      throw refusal(
        "its opening no longer counts",
        "give --title, --base and --head, or open a new pull request",
      );
    }
    if (!isRetold) return head === pull.head ? [] : [{ type: "pr.updated", head: head! }];
    return [{
      type: "pr.opened",
      title: nonEmpty(change.title ?? pull.title, "title"),
      description: change.description ?? pull.description,
      base: base ?? pull.base,
      head: head ?? headOf(workspace.repo, pull),
    }];
  });
}

/** Closes a pull request unmerged. One that is closed already is left alone. */
export async function closePull(workspace: Workspace, prefix: string): Promise<void> {
  await appendToPull(
    workspace,
    prefix,
    ({ state }) => state === "closed" ? [] : [{ type: "pr.closed" }],
  );
}

/** Undoes a close. */
export async function reopenPull(workspace: Workspace, prefix: string): Promise<void> {
  await appendToPull(
    workspace,
    prefix,
    ({ state }) => state === "open" ? [] : [{ type: "pr.reopened" }],
  );
}

/**
 * Appends to a pull request that exists, and gives the ids of the new events. `draft` sees the latest
 * that the remote has.
 */
export async function appendToPull(
  workspace: Workspace,
  prefix: string,
  draft: (pull: FoldedPull) => readonly Drafts["pr"][],
): Promise<string[]> {
  const id = await resolveId(workspace, "pr", prefix);
  await catchUp(workspace, [logRef("pr", id)]);
  const { records } = await append(workspace, "pr", id, (log) => draft(log!.state));
  return records.map(({ id }) => id);
}

/**
 * The head that a revision names; by default, the present one. Whoever reviews or checks it need not
 * have the commit here: a whole id will do, or the start of one that was proposed.
 */
export function headOf(repo: Repository, pull: FoldedPull, revision: string = "current"): Oid {
  if (revision === "current") {
    if (pull.head !== null) return pull.head;
    throw notFound(`pull request ${pull.id} has no head`, "its opening is void; open a new one");
  }
  const typed = unqualify(revision).toLowerCase();
  if (isOid(repo.hash, typed)) return typed;
  const proposed = new Set(
    pull.proposals.flatMap(({ head }) => typed.length >= 4 && head.startsWith(typed) ? head : []),
  );
  return proposed.size === 1 ? [...proposed][0] : commitOf(repo, revision);
}

function commitOf(repo: Repository, revision: string): Oid {
  return findRevision(repo, revision) ?? findBranch(repo, revision) ??
    resolveRevision(repo, revision);
}

function checkedBase({ repo, context }: Workspace, name: string): string {
  const base = branchRef(name);
  if (placeOf(base) !== "branch") {
    throw misuse(`${JSON.stringify(name)} cannot be a base`, "name a code branch, such as main");
  }
  if (!findBranch(repo, base)) {
    context.warn(`there is no branch ${branchName(base)} here yet; merging would create it`);
  }
  return base;
}
