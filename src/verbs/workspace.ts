import type { Context } from "../context.ts";
import type { Repository } from "../git/repository.ts";
import { type Hub, openHub } from "../hub/hub.ts";
import { defaultKey, type Keyholder, keyholder } from "./key.ts";
import { locateRepository, type Location } from "./locate.ts";

/** What every hub verb works with. */
export interface Workspace extends Keyholder, Disposable {
  readonly repo: Repository;
  readonly hub: Hub;
  readonly context: Context;
  /** Whether verbs may reach the remotes that this clone syncs with. */
  readonly syncs: boolean;
}

export interface WorkspaceOptions extends Location {
  /** A path, or the key itself. By default `WAYMARK_KEY`, and then git's `user.signingkey`. */
  readonly key?: string;
  /** Keep to this repository: publish nothing, and fetch nothing. */
  readonly noPush?: boolean;
}

/** A user's workspace. Disposing of it closes the repository. */
export function openWorkspace(context: Context, options: WorkspaceOptions = {}): Workspace {
  const repo = locateRepository(context, options);
  const workspace = workspaceIn(repo, context, options);
  return {
    ...workspace,
    [Symbol.dispose]() {
      workspace[Symbol.dispose]();
      repo[Symbol.dispose]();
    },
  };
}

/** A user's workspace in a repository that is open already, and stays so. */
export function workspaceIn(
  repo: Repository,
  context: Context,
  options: Omit<WorkspaceOptions, keyof Location> = {},
): Workspace {
  const hub = openHub(repo, context);
  return {
    repo,
    hub,
    context,
    syncs: !options.noPush,
    ...keyholder(options.key ?? defaultKey(repo, context), context),
    [Symbol.dispose]: () => hub[Symbol.dispose](),
  };
}

/** A server's workspace over a hub that it keeps open: it has no key, and reaches no remote. */
export function workspaceOf(hub: Hub): Workspace {
  const { repo, context } = hub;
  const keyless = keyholder(undefined, context);
  return { repo, hub, context, syncs: false, ...keyless, [Symbol.dispose]() {} };
}
