import { failure, refusal } from "../../errors.ts";
import { type Oid, short } from "../../git/hash.ts";
import { branchName } from "../../git/refs/name.ts";
import type { Ref, RefUpdate } from "../../git/refs/store.ts";
import { openCatalog } from "../../point/catalog.ts";
import { writeMerge } from "../../point/chain.ts";
import { codeState } from "../../point/code_state.ts";
import { lockPoints } from "../../point/local.ts";
import type { Point } from "../../point/read.ts";
import { recordPoints } from "../../point/record.ts";
import { headRef, nodeRef, shortName } from "../../point/refs.ts";
import { resolvePoint } from "../../point/resolve.ts";
import { pathOf } from "../../transport/url.ts";
import { isHub } from "../connect.ts";
import { codeUpdate } from "./code_branch.ts";
import { type Fetched, fetchPoints, type Link, track } from "./fetch.ts";
import { pushUntilSettled } from "./retry.ts";

/** A Point Branch, or a Point that is published at its own address. */
export type Selected = { readonly branch: string } | { readonly point: Oid };

export interface Pushed {
  readonly ref: string;
  /** What the remote's ref is now. */
  readonly point: Oid;
  /** `unchanged`: the remote had it all. `merged`: it had diverged, and a `merge` Point unites both. */
  readonly outcome: "created" | "advanced" | "merged" | "unchanged";
  readonly code: { readonly branch: string; readonly commit: Oid } | null;
}

interface Plan {
  readonly update: RefUpdate & { readonly to: Oid };
  /** The local tip that it was made from. */
  readonly tip: Oid;
  readonly merge?: Point;
}

/**
 * Publishes one lineage, with the code in the same atomic push if it is given. It never forces.
 * Each attempt fetches first, so that nothing redacted on the remote can be pushed back.
 */
export async function pushPoints(
  link: Link,
  selected: Selected,
  { code, allowDefault }: { readonly code?: Ref; readonly allowDefault?: boolean } = {},
): Promise<Pushed> {
  const { plan } = await pushUntilSettled(link.transport, async () => {
    const fetched = await fetchPoints(link, "refs/heads/");
    if (fetched.listed.size === 0 && !code && !allowDefault) await refuseIfForge(link);
    const plan = planPush(link, selected, fetched);
    // The code goes first, to be the default branch of an empty forge.
    const first = code ? [codeUpdate(link.repo, code, fetched.listed.get(code.name) ?? null)] : [];
    return { plan, updates: [...first, plan.update] };
  });
  finish(link, selected, plan, code);

  const { name, from, to } = plan.update;
  return {
    ref: name,
    point: to,
    outcome: plan.merge ? "merged" : from === to ? "unchanged" : from ? "advanced" : "created",
    code: code ? { branch: branchName(code.name), commit: code.id } : null,
  };
}

/**
 * A forge makes its first branch the default one, which visitors see and clones check out. A folder
 * and a hub never do. Any other remote may be a forge.
 */
async function refuseIfForge(link: Link): Promise<void> {
  const { remote, context, transport } = link;
  const url = remote.pushUrl ?? remote.url;
  if (pathOf(url, context.cwd) || await isHub(link, { ...remote, url }, { probe: true })) return;
  throw refusal(
    `${transport.name} has no branch yet, and a forge would make this Point Branch its default, ` +
      "so nothing was pushed",
    "push the code first, or add --with-code; for a remote of Points alone, add --allow-default",
  );
}

function planPush(link: Link, selected: Selected, fetched: Fetched): Plan {
  const { repo, context, transport } = link;
  using catalog = openCatalog(repo);
  const isBranch = "branch" in selected;
  const tip = resolvePoint(repo, catalog, isBranch ? selected.branch : selected.point).id;
  const name = isBranch ? headRef(selected.branch) : nodeRef(tip);
  const from = fetched.listed.get(name) ?? null;
  const place = `${shortName(name)} on ${transport.name}`;

  // A true redaction may lie behind the false one, so our copy may hold what was removed there.
  for (const [ref, point] of fetched.disputes) {
    if (!catalog.reaches([tip], point)) continue;
    throw refusal(
      `${shortName(ref)} on ${transport.name} holds an altered copy of Point ${short(point)}, ` +
        "so nothing was pushed",
      "find out who pushed it, and redact here whatever must not go back; then run " +
        `\`git push ${transport.name} --delete ${branchName(ref)}\`, and push again`,
    );
  }
  const fault = fetched.faults.get(name);
  if (fault) throw failure(`${place} cannot be built on: ${fault.message}`, "push another branch");
  if (from && !catalog.has(from)) {
    throw refusal(
      `${place} still holds content that was redacted here, so nothing was pushed`,
      "remove it there too with `waymark point redact --push`, then push again",
    );
  }
  if (!from || catalog.reaches([tip], from)) return { tip, update: { name, from, to: tip } };
  if (catalog.reaches([from], tip)) return { tip, update: { name, from, to: from } };

  const merge = writeMerge(repo, context, {
    title: `Merge the remote's ${shortName(name)}`,
    parents: [tip, from],
    git: codeState(repo, false),
  });
  return { tip, merge, update: { name, from, to: merge.id } };
}

/** Only the merge that landed is kept. A branch that moved meanwhile is united by its next push. */
function finish(link: Link, selected: Selected, { update, tip, merge }: Plan, code?: Ref): void {
  const { repo } = link;
  using _lock = lockPoints(repo);
  track(link, new Map([[update.name, update.to], ...code ? [[code.name, code.id] as const] : []]));
  if (!("branch" in selected) || update.to === tip) return;
  using catalog = openCatalog(repo);
  const move = { branch: selected.branch, from: tip, to: update.to };
  const hasMoved = repo.refs.get(update.name) !== tip;
  recordPoints(repo, catalog, merge ? [merge] : [], hasMoved ? undefined : move);
}
