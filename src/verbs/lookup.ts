/** Finds what a verb names: here if it can, and else on the remote that this clone syncs with. */
import { misuse, notFound } from "../errors.ts";
import type { LogKind } from "../hub/names.ts";
import type { Trust } from "../hub/trust/trust.ts";
import type { Workspace } from "./workspace.ts";

/** The repository's trust log, folded. Throws if it has no identity. */
export async function requireTrust(workspace: Workspace): Promise<Trust> {
  return await workspace.hub.requireTrust();
}

/** The id of the one log of this kind that starts with `prefix`. */
export async function resolveId(
  workspace: Workspace,
  kind: LogKind,
  prefix: string,
): Promise<string> {
  const { hub } = workspace;
  await requireTrust(workspace);
  return hub.resolveId(kind, prefix);
}

/** The one of `ids` that is `prefix` or starts with it, in any letter case. */
export function pickId(ids: Iterable<string>, prefix: string, noun: string, hint: string): string {
  const all = new Set(ids);
  if (all.has(prefix)) return prefix;
  const found = [...all].filter((id) => prefix !== "" && id.startsWith(prefix.toLowerCase()));
  if (found.length === 1) return found[0];
  if (found.length === 0) throw notFound(`there is no ${noun} ${JSON.stringify(prefix)}`, hint);
  throw misuse(
    `${prefix} is the start of ${found.length} ${noun} ids`,
    `give more of it, as in ${found[0]} or ${found[1]}`,
  );
}
