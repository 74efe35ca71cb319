/** Turns what a person typed into what a record must hold: whole ids and full ref names. */
import { relative, resolve } from "pathe";
import { misuse, notFound } from "../errors.ts";
import { readCommit } from "../git/commit.ts";
import { isOid, type Oid } from "../git/hash.ts";
import { branchRef, isRefName } from "../git/refs/name.ts";
import type { Repository } from "../git/repository.ts";
import { expandRefName, findRevision, resolveRevision } from "../git/revision.ts";
import { entryAt } from "../git/tree.ts";
import { commitsBetween } from "../git/walk.ts";
import { unqualify } from "../hub/log/fields.ts";
import { isUuid, type LogKind } from "../hub/names.ts";
import { resolveId } from "./lookup.ts";
import type { Workspace } from "./workspace.ts";

/**
 * The commits that revisions and `A..B` ranges name. A whole id need not be here, since a record
 * may reach a hub before the commit that it accounts for.
 */
export function commitsNamed(repo: Repository, revisions: readonly string[] = []): Oid[] {
  const commits = revisions.flatMap((revision) => {
    const [, from, to] = /^(.+?)\.\.([^.].*)?$/.exec(revision) ?? [];
    if (from !== undefined) {
      const [known, tip] = [from, to ?? "HEAD"].map((end) => resolveRevision(repo, end));
      return commitsBetween(repo, [tip], [known]).map(({ id }) => id).reverse();
    }
    return absentId(repo, revision) ?? resolveRevision(repo, revision);
  });
  return [...new Set(commits)];
}

/** The Points that ids and Point Branches name. A whole id need not be here. */
export async function pointsNamed(repo: Repository, names: readonly string[] = []): Promise<Oid[]> {
  if (names.length === 0) return [];
  const { openCatalog } = await import("../point/catalog.ts");
  const { resolvePoint } = await import("../point/resolve.ts");
  using catalog = openCatalog(repo);
  return [
    ...new Set(names.map((name) => absentId(repo, name) ?? resolvePoint(repo, catalog, name).id)),
  ];
}

function absentId({ hash, objects }: Repository, name: string): Oid | undefined {
  const id = unqualify(name).toLowerCase();
  return isOid(hash, id) && !objects.has(id) ? id : undefined;
}

/** Full ref names. `HEAD` is the branch that it is on, and an unknown short name is a branch. */
export function refsNamed(repo: Repository, names: readonly string[] = []): string[] {
  return names.map((name) => {
    if (name === "HEAD") {
      const branch = repo.refs.target("HEAD");
      if (branch === null) throw misuse("HEAD is not on a branch", "name the branch instead");
      return branch;
    }
    const branch = branchRef(name);
    if (!isRefName(branch)) throw misuse(`${JSON.stringify(name)} is not a ref name`);
    return repo.refs.get(branch) ? branch : expandRefName(repo, name) ?? branch;
  });
}

/** Whole ids of logs. One that is given whole need not be here. */
export async function logsNamed(
  workspace: Workspace,
  kind: LogKind,
  prefixes: readonly string[] = [],
): Promise<string[]> {
  const ids: string[] = [];
  for (const prefix of prefixes) {
    const id = prefix.toLowerCase();
    ids.push(isUuid(id) ? id : await resolveId(workspace, kind, prefix));
  }
  return ids;
}

/**
 * The blob or tree that an object id, `REVISION:PATH` or a path at `HEAD` names. As in git, a path is
 * from the top unless it starts with `./` or `../`.
 */
export function instructionsNamed({ repo, context }: Workspace, name: string): Oid {
  const id = unqualify(name).toLowerCase();
  if (isOid(repo.hash, id)) return id;
  const [, revision = "HEAD", typed] = /^(?:([^:]+):)?(.*)$/s.exec(name)!;
  const top = repo.workTree ?? repo.gitDir;
  const here = `${context.cwd}/`.startsWith(`${top}/`) ? context.cwd : top;
  const path = relative(top, resolve(/^\.\.?\//.test(typed) ? here : top, typed));
  const commit = findRevision(repo, revision);
  const entry = commit && entryAt(repo.objects, readCommit(repo.objects, commit).tree, path);
  if (entry) return entry.id;
  const abbreviated = /^[0-9a-f]{4,}$/.test(id) ? repo.database.withPrefix(id) : [];
  if (abbreviated.length === 1) return abbreviated[0];
  throw notFound(
    `${JSON.stringify(name)} names no committed file, folder or object`,
    "give a path such as CLAUDE.md, REVISION:PATH, or an object id",
  );
}

/** The text, unless it is blank, as an unset shell variable leaves it. */
export function nonEmpty(text: string, what: string): string {
  if (text.trim() === "") throw misuse(`the ${what} is empty`);
  return text;
}
