/** Git's `http.*` settings, so that the built-in client reaches what the user's git reaches. */
import { failure } from "../../errors.ts";
import { readText } from "../../files.ts";
import { AGENT } from "../../git/protocol/dialect.ts";
import type { Repository } from "../../git/repository.ts";
import { expandHome } from "../../home.ts";
import type { Remote } from "../remote.ts";
import { clientThrough } from "./proxy.ts";

/** As much of a repository as says how to speak HTTP. */
export type Settings = Pick<Repository, "config" | "env">;

/** How to speak to one URL. */
export interface HttpSettings {
  readonly headers: readonly [string, string][];
  readonly followsRedirects: boolean;
  /** Absent where the runtime's own client will do. */
  readonly client?: Deno.HttpClient;
}

/** The settings for a remote, at its own URL or at one that it redirects to. */
export function httpSettings(repo: Settings, remote: Remote, url: URL): HttpSettings {
  const { config, env } = repo;
  const sections = sectionsFor(repo, url, URL.parse(remote.url)?.username ?? "");
  const all = (name: string): string[] =>
    sections.flatMap((section) => config.all(`${section}.${name}`));
  const setting = (name: string): string | undefined => all(name).at(-1);
  const file = (variable: string, name: string): string | undefined => {
    const path = env[variable] ?? setting(name);
    if (!path || url.protocol !== "https:") return undefined;
    const place = expandHome(path, env);
    if (Deno.permissions.querySync({ name: "read", path: place }).state !== "granted") {
      const hint = "a server reads only the repository's folder, so move the file there";
      throw failure(`git's http.${name} names ${path}, which is out of reach`, hint);
    }
    const text = readText(place);
    if (text === undefined) throw failure(`git's http.${name} names ${path}, which is missing`);
    return text;
  };

  const authorities = file("GIT_SSL_CAINFO", "sslCAInfo");
  const cert = file("GIT_SSL_CERT", "sslCert");
  const proxy = config.get(`remote.${remote.name}.proxy`) ?? setting("proxy");
  const agent = env.GIT_HTTP_USER_AGENT ?? setting("userAgent") ?? AGENT;
  return {
    headers: [["User-Agent", agent], ...headersOf(all("extraHeader"))],
    followsRedirects: !/^(false|no|off|0)$/i.test(setting("followRedirects") ?? ""),
    client: clientThrough(proxy, url, env, {
      ...authorities && { caCerts: [authorities] },
      ...cert && { cert, key: file("GIT_SSL_KEY", "sslKey") ?? cert },
    }),
  };
}

/** An empty value of `http.extraHeader` drops those before it. */
function headersOf(lines: readonly string[]): [string, string][] {
  return lines.slice(lines.lastIndexOf("") + 1).map((line) => {
    const [name, ...value] = line.split(":");
    return [name.trim(), value.join(":").trim()];
  });
}

/** `http` and each `http.<url>` that matches, the closest last: by host, then path, then user. */
function sectionsFor({ config }: Settings, url: URL, user: string): string[] {
  const scopes = config.subsections("http").flatMap((name) => {
    const scope = URL.parse(name);
    return scope && covers(scope, url, user) ? [{ name, scope }] : [];
  });
  const closeness = (a: URL, b: URL): number =>
    a.hostname.length - b.hostname.length || folderOf(a).length - folderOf(b).length ||
    a.username.length - b.username.length;
  scopes.sort((a, b) => closeness(a.scope, b.scope));
  return ["http", ...scopes.map(({ name }) => `http.${name}`)];
}

function covers(scope: URL, url: URL, user: string): boolean {
  if (scope.protocol !== url.protocol || scope.port !== url.port) return false;
  if (scope.username !== "" && scope.username !== user) return false;
  const [wanted, labels] = [scope.hostname.split("."), url.hostname.split(".")];
  return wanted.length === labels.length &&
    wanted.every((label, index) => label === "*" || label === labels[index]) &&
    folderOf(url).startsWith(folderOf(scope));
}

function folderOf({ pathname }: URL): string {
  return pathname.replace(/\/?$/, "/");
}
