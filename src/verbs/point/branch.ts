/** Naming, choosing and uniting directions of context. */
import { failure, notFound } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import { lockCatalog, openCatalog } from "../../point/catalog.ts";
import { writeMerge } from "../../point/chain.ts";
import { codeState, isDirty } from "../../point/code_state.ts";
import { fetchedTip, readPosition, writePosition } from "../../point/position.ts";
import { missingNodes, recordPoints } from "../../point/record.ts";
import {
  checkBranchName,
  DEFAULT_BRANCH,
  headRef,
  listHeads,
  shortName,
} from "../../point/refs.ts";
import { resolvePoint } from "../../point/resolve.ts";
import { underOwnRules } from "./own_rules.ts";
import type { Scope } from "./scope.ts";

export interface PointBranch {
  readonly name: string;
  readonly tip: Oid;
  readonly title: string;
  readonly current: boolean;
}

export function listBranches({ repo }: Scope): PointBranch[] {
  using catalog = openCatalog(repo);
  const { branch } = readPosition(repo, catalog);
  return listHeads(repo).map(({ name, id }) => ({
    name: shortName(name),
    tip: id,
    title: catalog.find(id)?.manifest.title ?? "(not a sound Point)",
    current: name === headRef(branch),
  }));
}

/** Starts a Point Branch at a Point: by default, the first active one. */
export function createBranch({ repo }: Scope, name: string, start?: string): Oid {
  checkBranchName(name);
  using catalog = lockCatalog(repo);
  if (repo.refs.get(headRef(name))) {
    throw failure(`there is already a Point Branch named ${name}`, "choose another name");
  }
  const to = start ? resolvePoint(repo, catalog, start).id : readPosition(repo, catalog).parents[0];
  if (!to) {
    throw failure(
      "there is no Point to start a branch at",
      `save the first one there with \`waymark point save --branch ${name}\``,
    );
  }
  recordPoints(repo, catalog, [], { branch: name, from: null, to });
  return to;
}

/** Removes a name. Its Points stay, each at its own address. */
export function deleteBranch({ repo }: Scope, name: string): Oid {
  using catalog = lockCatalog(repo);
  const from = repo.refs.get(headRef(name));
  if (!from) throw unknownBranch(name);
  if (readPosition(repo, catalog).branch === name && catalog.has(from)) {
    throw failure(`${name} is the current Point Branch`, "first run `waymark point switch NAME`");
  }
  repo.refs.update(catalog.has(from) ? missingNodes(repo, [from]) : []);
  repo.refs.update([{ name: headRef(name), from, to: null }]);
  return from;
}

/** Makes a branch the current one and its tip the active parent. A fetched one is made local. */
export function switchBranch({ repo }: Scope, branch: string): Oid | null {
  checkBranchName(branch);
  using catalog = lockCatalog(repo);
  const local = repo.refs.get(headRef(branch));
  const tip = local ? catalog.require(local).id : fetchedTip(repo, catalog, branch);
  if (!tip && branch !== DEFAULT_BRANCH) throw unknownBranch(branch);
  if (tip && !local) recordPoints(repo, catalog, [], { branch, from: null, to: tip });
  writePosition(repo, { branch, parents: tip ? [tip] : [], chosen: false });
  return tip ?? null;
}

export interface Merged {
  readonly branch: string;
  readonly point: Oid;
  /** `advanced`: one of the Points already held all the others, so none was written. */
  readonly outcome: "merged" | "advanced" | "unchanged";
}

/** Brings Points into the current Point Branch. */
export async function mergePoints(
  { repo, context }: Scope,
  names: readonly string[],
  title: string = `Merge ${names.join(", ")}`,
): Promise<Merged> {
  const facts = await underOwnRules(repo, { title, git: codeState(repo, await isDirty(repo)) });
  using catalog = lockCatalog(repo);
  const { branch, parents: active } = readPosition(repo, catalog);
  const from = repo.refs.get(headRef(branch));
  const named = names.map((name) => resolvePoint(repo, catalog, name).id);
  const parents = catalog.tipsAmong([...from ? [catalog.require(from).id] : active, ...named]);
  if (parents.length === 1 && parents[0] === from) {
    return { branch, point: from, outcome: "unchanged" };
  }
  const merge = parents.length > 1 ? [writeMerge(repo, context, { ...facts, parents })] : [];
  const to = merge[0]?.id ?? parents[0];
  recordPoints(repo, catalog, merge, { branch, from, to });
  return { branch, point: to, outcome: merge.length > 0 ? "merged" : "advanced" };
}

function unknownBranch(name: string): Error {
  return notFound(
    `there is no Point Branch named ${JSON.stringify(name)}`,
    "`waymark point branch` lists them, and makes one when given a name",
  );
}
