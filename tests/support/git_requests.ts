/** Git's HTTP requests, made by hand: for what stock git would never send, and for replaying. */
import { concat, decode } from "../../src/bytes.ts";
import { SHA1 } from "../../src/git/hash.ts";
import { DELIMITER, FLUSH, packetLines } from "../../src/git/protocol/pkt_line.ts";
import type { RefUpdate } from "../../src/git/refs/store.ts";

/** The body of a push. */
export function pushBody(
  updates: readonly RefUpdate[],
  pack: Uint8Array,
  capabilities: string = "report-status",
): Uint8Array<ArrayBuffer> {
  const lines = updates.map(({ name, from, to }) =>
    `${from ?? SHA1.zero} ${to ?? SHA1.zero} ${name}`
  );
  return concat([packetLines(lines.with(0, `${lines[0]}\0${capabilities}`)), FLUSH, pack]);
}

/** The body of a protocol v2 command. */
export function commandBody(
  name: string,
  args: readonly string[],
  ...capabilities: string[]
): Uint8Array<ArrayBuffer> {
  return concat([
    packetLines([`command=${name}`, ...capabilities]),
    DELIMITER,
    packetLines(args),
    FLUSH,
  ]);
}

/** A request below a repository's URL, with the credentials that the URL holds. */
export function gitRequest(
  url: string,
  path: string,
  body?: BodyInit,
  more: Record<string, string> = {},
): Promise<Response> {
  const { origin, pathname, username, password } = new URL(url);
  const headers = new Headers({ "User-Agent": "git/2.39", ...more });
  if (path.includes("upload-pack")) headers.set("Git-Protocol", "version=2");
  if (password) headers.set("Authorization", `Basic ${btoa(`${username}:${password}`)}`);
  if (body) headers.set("Content-Type", `application/x-${path}-request`);
  return fetch(`${origin}${pathname}/${path}`, { method: body ? "POST" : "GET", headers, body });
}

/** The answer to such a request, as text. */
export async function gitAnswer(url: string, path: string, body?: BodyInit): Promise<string> {
  return decode(await (await gitRequest(url, path, body)).bytes());
}
