import type { Oid } from "../git/hash.ts";
import type { ObjectStore } from "../git/objects/store.ts";
import type { Draft, Drafts, Logs } from "../hub/kinds/kinds.ts";
import { type LogKind, logRef, TRUST_REF } from "../hub/names.ts";
import type { Trust } from "../hub/trust/trust.ts";
import { signRecord, writeRecord } from "../hub/write.ts";
import type { Signer } from "../ssh/signer.ts";
import { requireTrust } from "./lookup.ts";
import { type Build, localCaller, write, writeSettled, type Written } from "./transact.ts";
import type { Workspace } from "./workspace.ts";

/** Records that were added to one log. */
export interface Appended extends Written {
  readonly ref: string;
  /** The log's new tip; `null` only if it has no records at all. */
  readonly commit: Oid | null;
  readonly records: readonly { readonly id: string; readonly type: string; readonly commit: Oid }[];
}

type Events<K extends LogKind> = readonly (Drafts[K] & { readonly id?: string })[];

export interface AppendOptions {
  /** Only one writer may win, as with a claim: a remote's compare-and-swap decides, if there is one. */
  readonly settled?: boolean;
  /** Who signs; by default, the workspace's key alone. */
  readonly signers?: readonly Signer[];
}

/**
 * Signs events with the workspace's key and adds them to a log, all or none. `draft` sees the log
 * as it is (`null` if new), and is asked again after each lost race. It may throw, or give nothing.
 */
export function append<K extends LogKind>(
  workspace: Workspace,
  kind: K,
  id: string,
  draft: (log: Logs[K] | null) => Events<K> | Promise<Events<K>>,
  options: AppendOptions = {},
): Promise<Appended> {
  return appendAtTip(workspace, logRef(kind, id), async (tip, trust) => {
    const log = tip === null ? null : await workspace.hub.reader.fold({ kind, id, tip }, trust);
    return await draft(log) as readonly Draft[];
  }, options);
}

/** As `append`, for any log. `draft` is given only its tip, and the trust to read that by. */
export async function appendAtTip(
  workspace: Workspace,
  ref: string,
  draft: (tip: Oid | null, trust: Trust) => readonly Draft[] | Promise<readonly Draft[]>,
  { settled, signers }: AppendOptions = {},
): Promise<Appended> {
  const caller = await localCaller(workspace);
  const build: Build<Appended> = async (objects) => {
    // The tip comes first, so that none of its records names a newer trust head than this one.
    const from = workspace.repo.refs.get(ref);
    const trust = await requireTrust(workspace);
    const target = { ref, from, trust, now: workspace.context.now() };
    const drafts = await draft(from, trust);
    return await stage(objects, target, drafts, signers ?? [await workspace.signer()]);
  };
  return settled ? writeSettled(workspace, caller, [ref], build) : write(workspace, caller, build);
}

/** The tip of a log that records are to be put on. */
export interface Target {
  readonly ref: string;
  readonly from: Oid | null;
  readonly trust: Pick<Trust, "repoId" | "genesis" | "head">;
  readonly now: Date;
}

/** Signs drafts and stores them one on another. It moves no ref. */
export async function stage(
  objects: ObjectStore,
  { ref, from, trust, now }: Target,
  drafts: readonly Draft[],
  signers: readonly Signer[],
): Promise<Appended> {
  const records: Appended["records"][number][] = [];
  let tip = from;
  for (const draft of drafts) {
    const parent = tip ?? (ref === TRUST_REF ? trust.genesis : null);
    const placement = { ref, parents: parent === null ? [] : [parent], trust, now };
    const signed = await signRecord(draft, placement, signers);
    tip = writeRecord(objects, signed, placement);
    records.push({ id: signed.id, type: signed.type, commit: tip });
  }
  return { ref, commit: tip, records, updates: tip === from ? [] : [{ name: ref, from, to: tip }] };
}
