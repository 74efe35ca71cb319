import { misuse } from "../errors.ts";
import { audienceOf } from "../hub/auth/audience.ts";
import { isLoopback } from "../transport/url.ts";

const LOOPBACK_NAMES = ["127.0.0.1", "localhost", "[::1]"];

/** Whether a server bound to this takes connections on every address. */
export function isWildcard(hostname: string): boolean {
  return /^(0\.0\.0\.0|\[?::\]?)$/.test(hostname);
}

/** `host:port` as a URL or a permission spells it. */
export function hostAndPort(hostname: string, port: number): string {
  return /^[^[].*:|^:/.test(hostname) ? `[${hostname}]:${port}` : `${hostname}:${port}`;
}

/** A `--hostname`, which is easily given as a URL or with a port. */
export function parseHostname(text: string): string {
  if (!/\/|^[^:]*:[^:]*$|\]:/.test(text)) return text;
  throw misuse(`${JSON.stringify(text)} is not a bare name or address`, "see --port and --url");
}

/** The origin of a `--url`. */
export function parsePublicUrl(text: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw misuse(
    "it takes a scheme, a host and perhaps a port, and nothing else",
    "for example, --url https://hub.example.com",
  );
}

/** The hosts that a credential may be bound to: those of `--url`, or else where it listens. */
export function hostsOf(urls: readonly string[], hostname: string, port: number): string[] {
  if (urls.length > 0) return urls.map((url) => audienceOf(new URL(url).host));
  const local = isLoopback(hostname) || isWildcard(hostname) ? LOOPBACK_NAMES : [];
  return [hostname, ...local].map((name) => audienceOf(hostAndPort(name, port)));
}
