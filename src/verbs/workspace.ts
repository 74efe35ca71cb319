import type { Context } from "../context.ts";
import { misuse } from "../errors.ts";
import type { Repository } from "../git/repository.ts";
import { type Hub, openHub } from "../hub/hub.ts";
import { sourceOfSigningKey } from "../ssh/key_source.ts";
import { loadSigner, type Signer } from "../ssh/signer.ts";
import { locateRepository, type Location } from "./locate.ts";

/** What every hub verb works with. */
export interface Workspace extends Disposable {
  readonly repo: Repository;
  readonly hub: Hub;
  readonly context: Context;
  /** Whether verbs may reach the remotes that this clone syncs with. */
  readonly syncs: boolean;
  /** The user's key, as a path or as text, if they have one. */
  readonly key: string | undefined;
  /** Loads that key, once. Throws a usage error if there is none. */
  signer(): Promise<Signer>;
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
  const key = options.key ?? defaultKey(repo, context);
  let signer: Promise<Signer> | undefined;
  return {
    repo,
    hub,
    context,
    syncs: !options.noPush,
    key,
    signer: () => signer ??= key === undefined ? rejectKeyless() : loadSigner(key, context),
    [Symbol.dispose]: () => hub[Symbol.dispose](),
  };
}

/** A server's workspace over a hub that it keeps open: it has no key, and reaches no remote. */
export function workspaceOf(hub: Hub): Workspace {
  const { repo, context } = hub;
  const keyless = { key: undefined, signer: rejectKeyless };
  return { repo, hub, context, syncs: false, ...keyless, [Symbol.dispose]() {} };
}

/** The error for a verb that needs a key and was given none. */
export function noKey(): Error {
  return misuse(
    "this needs a key, and none was given",
    "pass --key FILE, set WAYMARK_KEY, or set git's user.signingkey to an SSH key",
  );
}

function rejectKeyless(): Promise<never> {
  return Promise.reject(noKey());
}

/** The key that signs when none is named. */
export function defaultKey(
  { config }: Pick<Repository, "config">,
  context: Context,
): string | undefined {
  if (context.env.WAYMARK_KEY) return context.env.WAYMARK_KEY;
  const signingKey = config.get("user.signingkey");
  // Without `gpg.format`, it is an OpenPGP key's id, unless it is plainly a path or an SSH key.
  const isSsh = config.get("gpg.format") === "ssh" || /[/\\]|^key::|^ssh-/.test(signingKey ?? "");
  return signingKey && isSsh ? sourceOfSigningKey(signingKey, context) : undefined;
}
