/** Marks: short texts that are equal only if some refs are, and cost far less than listing them. */
import type { Oid } from "../git/hash.ts";
import type { Repository } from "../git/repository.ts";

/** The mark of a listing, as the remote sent it. */
export async function markOfBytes(bytes: Uint8Array): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", bytes as Uint8Array<ArrayBuffer>);
  return new Uint8Array(digest).toHex();
}

/** A repository's own refs, in the form that a transport lists a remote's. */
export function tipsUnder({ refs }: Repository, prefixes: readonly string[]): Map<string, Oid> {
  const tips = new Map<string, Oid>();
  for (const prefix of prefixes) for (const { name, id } of refs.list(prefix)) tips.set(name, id);
  return tips;
}
