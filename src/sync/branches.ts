import type { Oid } from "../git/hash.ts";
import { branchName } from "../git/refs/name.ts";
import type { Link } from "./link.ts";

/** Where a branch is on the remote, and the ref that tracks it here. */
export interface RemoteBranch {
  readonly tip: Oid | null;
  readonly tracking: string;
}

/** Brings a branch's commits, and `head` if that is missing. See `fetchBranch`. */
export async function fetchBranchOver(
  { replica: { repo }, transport }: Link,
  remote: string,
  branch: string,
  head: Oid,
): Promise<RemoteBranch> {
  const tracking = `refs/remotes/${remote}/${branchName(branch)}`;
  const tip = (await transport.listRefs([branch])).get(branch) ?? null;
  const wants = [...tip ? [{ name: branch, id: tip }] : [], { name: head, id: head }];
  const haves = [tracking, branch, "HEAD"].flatMap((ref) => repo.refs.get(ref) ?? []);
  await transport.fetch(wants.filter(({ id }) => !repo.objects.has(id)), { haves });
  return { tip, tracking };
}
