/** The ways that git spells where a remote is (the URLS section of git-fetch). */
import { isAbsolute, resolve } from "pathe";
import { decode } from "../bytes.ts";

const SCHEME = /^[a-z][a-z0-9+.-]*:\/\//i;

/** `host:path` is SSH unless a slash comes first, or the host is a Windows drive. */
const SCP_LIKE = /^(?![a-z]:[\\/])[^/\\]+:/i;

/** Whether the built-in client can speak to it. */
export function isHttp(url: string): boolean {
  return /^https?:\/\//i.test(url);
}

/** The folder that a URL names, if it is on this machine. */
export function pathOf(url: string, base: string): string | undefined {
  const [, file] = /^file:\/\/[^/]*(\/.*)/i.exec(url) ?? [];
  if (file) return resolve(percentDecoded(file).replace(/^\/(?=[a-z]:)/i, ""));
  if (SCHEME.test(url) || SCP_LIKE.test(url)) return undefined;
  return isAbsolute(url) ? resolve(url) : resolve(base, url);
}

/** As git decodes a part of a URL: a `%` that starts no escape stands for itself. */
export function percentDecoded(text: string): string {
  return text.replace(
    /(%[0-9a-f]{2})+/gi,
    (run) => decode(Uint8Array.fromHex(run.replaceAll("%", ""))),
  );
}

/** The text with the user and password taken out of each HTTP URL in it. Either may be a token. */
export function withoutCredentials(text: string): string {
  return text.replace(/(https?:\/\/)[^/\s]*@/gi, "$1");
}

/** One spelling for a place: no credentials, default port, final slash or `.git`. */
export function canonicalUrl(url: string, base: string): string {
  const parsed = isHttp(url) ? URL.parse(url) : null;
  const place = parsed ? parsed.origin + parsed.pathname : pathOf(url, base) ?? url;
  return place.replace(/\/*(\.git)?\/*$/, "");
}

/** Whether a name or an address leads to this machine alone. */
export function isLoopback(host: string): boolean {
  return /^(localhost|(::ffff:)?127(\.\d+){3}|\[?::1\]?)$/i.test(host);
}

/** Whether what is sent there is safe from the network: by TLS, or by never leaving this machine. */
export function isSecure({ protocol, hostname }: URL): boolean {
  return protocol === "https:" || (protocol === "http:" && isLoopback(hostname));
}
