/** The one write path: build, pass the door, try again after a lost race, publish. */
import { failure, foreseen, misuse } from "../errors.ts";
import { Quarantine } from "../git/objects/quarantine.ts";
import type { RefUpdate } from "../git/refs/store.ts";
import type { Caller } from "../policy/caller.ts";
import { pass } from "../policy/door.ts";
import { demandAccepted, STALE } from "../policy/verdict.ts";
import { backOff } from "../sync/backoff.ts";
import { enabledRemotes, META_REFS } from "../sync/settings.ts";
import { linkTo, publish, refresh } from "../sync/upstream.ts";
import { MAX_ATTEMPTS, MAX_BACKOFF_MS } from "./limits.ts";
import type { Workspace } from "./workspace.ts";

/** What a write did, or would do. */
export interface Written {
  readonly updates: readonly RefUpdate[];
}

/** Builds a write on the refs as they are now. It is called again whenever one of them has moved. */
export type Build<W extends Written> = (objects: Quarantine) => Promise<W>;

/** Applies a write here, whole or not at all. Throws the door's refusal. */
export async function transact<W extends Written>(
  { repo, hub }: Workspace,
  caller: Caller,
  build: Build<W>,
): Promise<W> {
  for (let attempt = 1;; attempt++) {
    using quarantine = new Quarantine(repo);
    const written = await build(quarantine);
    const { updates } = written;
    const verdicts = await pass(hub, { caller, updates, quarantine, atomic: true, isNew: true });
    const stale = verdicts.find(({ refusal }) => refusal?.rule === STALE);
    if (!stale) {
      demandAccepted(verdicts);
      return written;
    }
    if (attempt === MAX_ATTEMPTS) throw failure(`${stale.update.name} keeps moving`, "try again");
    await backOff(attempt, 1, MAX_BACKOFF_MS);
  }
}

/** The caller that a workspace's own key is. */
export async function localCaller(workspace: Workspace): Promise<Caller> {
  return { kind: "local", subject: (await workspace.signer()).publicKey.fingerprint };
}

/** Applies a write here, and then sends it to the remotes that this clone syncs with. */
export async function write<W extends Written>(
  workspace: Workspace,
  caller: Caller,
  build: Build<W>,
): Promise<W> {
  const written = await transact(workspace, caller, build).catch(async (error) => {
    // A clone that lags may not know of the grant that allows this.
    if (foreseen(error).kind !== "refused" || !await learnsMore(workspace)) throw error;
    return transact(workspace, caller, build);
  });
  if (workspace.syncs) await publish(workspace, written.updates.map(({ name }) => name));
  return written;
}

/** Whether the remote had newer members or rules. */
async function learnsMore(workspace: Workspace): Promise<boolean> {
  const known = (): string => META_REFS.map((ref) => workspace.repo.refs.get(ref)).join();
  const before = known();
  await catchUp(workspace);
  return known() !== before;
}

/** Fetches the members, the rules and these logs, if there is a remote and it can be reached. */
export async function catchUp(workspace: Workspace, refs: readonly string[] = []): Promise<void> {
  if (workspace.syncs) await refresh(workspace, refs).catch(foreseen);
}

/**
 * For a write that only one may make. Where this clone syncs with a remote, the write is built on
 * that remote's `refs`, and kept only once the remote has taken it.
 */
export async function writeSettled<W extends Written>(
  workspace: Workspace,
  caller: Caller,
  refs: readonly string[],
  build: Build<W>,
): Promise<W> {
  const [remote] = enabledRemotes(workspace.repo);
  if (remote === undefined) return await transact(workspace, caller, build);
  if (!workspace.syncs) {
    throw misuse(`${remote} decides who wins this write, so it cannot wait`, "leave out --no-push");
  }
  const { settle } = await import("../sync/settle.ts");
  return await settle(await linkTo(workspace, remote), caller, refs, build);
}
