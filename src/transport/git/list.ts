import type { Oid } from "../../git/hash.ts";
import { markOfBytes } from "../answers.ts";
import type { Survey } from "../transport.ts";
import { gitFailure, type Way } from "./way.ts";

/** `git ls-remote`. */
export async function survey(
  { remote, source, run }: Way,
  prefixes: readonly string[],
): Promise<Survey> {
  // Patterns are matched by the client. Only this flag makes the remote send less.
  const narrowed = prefixes.every((prefix) => prefix.startsWith("refs/heads/")) ? ["--heads"] : [];
  const result = await run(["ls-remote", "--refs", ...narrowed, "--", source]);
  if (result.code !== 0) throw gitFailure("list", remote, result);
  const read = (): Promise<Map<string, Oid>> =>
    Promise.resolve(parseListing(result.text, prefixes));
  return { mark: await markOfBytes(result.stdout), read };
}

function parseListing(text: string, prefixes: readonly string[]): Map<string, Oid> {
  const refs = new Map<string, Oid>();
  for (const line of text.split("\n")) {
    const [id, name] = line.split("\t");
    if (name && prefixes.some((prefix) => name.startsWith(prefix))) refs.set(name, id);
  }
  return refs;
}
