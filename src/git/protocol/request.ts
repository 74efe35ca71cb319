/** Reading what a client sends. */
import { misuse, type WaymarkError } from "../../errors.ts";
import { type HashKind, isOid, type Oid } from "../hash.ts";

/** A request that breaks the protocol. */
export function malformed(what: string, text?: string): WaymarkError {
  const quoted = text === undefined ? "" : `: ${JSON.stringify(text.slice(0, 100))}`;
  return misuse(`the git request ${what}${quoted}`);
}

/** An id as a client wrote it, in either case. */
export function parseId(hash: HashKind, text: string): Oid {
  const id = text.toLowerCase();
  if (!isOid(hash, id)) throw malformed(`has something that is no ${hash.name} id`, text);
  return id;
}

/** Throws if the client says that it uses another object format. */
export function checkObjectFormat(hash: HashKind, capabilities: readonly string[]): void {
  const named = capabilities.find((capability) => capability.startsWith("object-format="));
  if (named === undefined || named === `object-format=${hash.name}`) return;
  throw misuse(
    `this repository's object format is ${hash.name}, and the client's is not`,
    `work in a clone of it, or in one made with \`git init --object-format=${hash.name}\``,
  );
}
