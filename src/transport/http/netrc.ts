import { readText } from "../../files.ts";
import type { Env } from "../../context.ts";
import { expandHome } from "../../home.ts";

/** A quoted word, a comment, a macro (which runs to an empty line), or a plain word. */
const TOKEN = /"((?:\\.|[^"\\])*)"|^[ \t]*#.*|macdef\s[^]*?(?:\n\r?\n|$(?![^]))|(\S+)/gm;

/** The `login:password` that `.netrc` has for a URL, as git's curl would find it. */
export function netrcLogin(env: Env, { hostname, username }: URL): string | undefined {
  const text = readText(expandHome("~/.netrc", env)) ?? readText(expandHome("~/_netrc", env)) ?? "";
  const words = text.matchAll(TOKEN)
    .map(([, quoted, plain]) => quoted?.replace(/\\(.)/g, "$1") ?? plain)
    .filter((word) => word !== undefined);
  const entries: Map<string, string>[] = [];
  for (const word of words) {
    const field = word.toLowerCase();
    if (field === "machine" || field === "default") entries.push(new Map());
    if (/^(machine|login|password|account)$/.test(field)) {
      entries.at(-1)?.set(field, words.next().value ?? "");
    }
  }
  const entry = entries.find((entry) =>
    (entry.get("machine")?.toLowerCase() ?? hostname) === hostname &&
    (!username || entry.get("login") === username)
  );
  return entry && `${entry.get("login") ?? ""}:${entry.get("password") ?? ""}`;
}
