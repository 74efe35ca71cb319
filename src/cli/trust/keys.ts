/** The flags of the commands that a quorum of roots may have to sign. */
import type { Cosigned } from "../../verbs/trust/entries.ts";
import { list, repeated, text } from "../flags.ts";
import { writeFlags } from "../hub_flags.ts";

export const quorumFlags = {
  ...writeFlags,
  key: repeated(text("FILE", `${writeFlags.key.brief}; repeat it for a quorum`)),
};

export const rootKey = list(text("PUB", "A root's public key"));

/** The keys that sign beside the first, which is the workspace's. */
export function cosigned({ key }: { readonly key: readonly string[] }): Cosigned {
  return { cosigners: key.slice(1) };
}
