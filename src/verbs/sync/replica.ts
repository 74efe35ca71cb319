import { resolve } from "pathe";
import type { Context } from "../../context.ts";
import { misuse } from "../../errors.ts";
import { remove, stat } from "../../files.ts";
import { findRepositoryIfAny } from "../../git/discover.ts";
import { hashNamed } from "../../git/hash.ts";
import { initRepository } from "../../git/repository.ts";
import { pathOf } from "../../transport/url.ts";
import { isRepositoryName } from "../locate.ts";
import { openWorkspace, type Workspace, workspaceIn } from "../workspace.ts";

export interface ReplicaLocation {
  readonly remote?: string;
  readonly root?: string;
  readonly as?: string;
  readonly objectFormat?: string;
  readonly key?: string;
}

/** The remote, and the name to give it, as they are meant from inside the repository. */
type Where = Pick<ReplicaLocation, "remote" | "as">;

/**
 * Does some work in the current clone; or, with a `root` or outside any repository, in the bare
 * replica `root/as`. That is made if it is missing, and removed again if the work then fails.
 */
export async function inReplica<T>(
  context: Context,
  { remote, root, as, objectFormat = "sha1", key }: ReplicaLocation,
  work: (workspace: Workspace, where: Where) => Promise<T>,
): Promise<T> {
  using current = root === undefined ? findRepositoryIfAny(context.cwd, context.env) : undefined;
  if (current) {
    using workspace = workspaceIn(current, context, { key });
    return await work(workspace, { remote, as });
  }
  if (as !== undefined && !isRepositoryName(as)) {
    throw misuse(`${as} cannot name a replica`, "give its folder with --root");
  }
  const path = resolve(context.cwd, root ?? ".", as ?? "origin");
  const isNew = stat(path) === undefined;
  if (isNew && remote === undefined) throw misuse("this is no repository", "give the URL of one");
  if (isNew) initRepository(path, { hash: hashNamed(objectFormat) })[Symbol.dispose]();
  try {
    using workspace = openWorkspace(context, { repo: path, key });
    const absolute = remote && (pathOf(remote, context.cwd) ?? remote);
    return await work(workspace, { remote: absolute, as: undefined });
  } catch (error) {
    if (isNew) remove(path);
    throw error;
  }
}
