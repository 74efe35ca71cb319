/** Git's `http.*` settings, so that the built-in client reaches what the user's git reaches. */
import { failure } from "../../errors.ts";
import { readText } from "../../files.ts";
import { expandHome } from "../../git/config.ts";
import type { Repository } from "../../git/repository.ts";
import type { Remote } from "../remote.ts";

/** As much of a repository as says how to speak HTTP. */
export type Settings = Pick<Repository, "config" | "env">;

/** The headers that `http.extraHeader` adds. An empty value drops those before it. */
export function extraHeaders(repo: Settings, url: URL): [string, string][] {
  const lines = valuesFor(repo, url, "extraHeader");
  return lines.slice(lines.lastIndexOf("") + 1).map((line) => {
    const [name, ...value] = line.split(":");
    return [name.trim(), value.join(":").trim()];
  });
}

/** Whether `http.followRedirects` is left on. */
export function followsRedirects(repo: Settings, url: URL): boolean {
  return !/^(false|no|off|0)$/i.test(valuesFor(repo, url, "followRedirects").at(-1) ?? "");
}

/** A client with git's proxy and certificates, if any are set. Deno reads `HTTPS_PROXY` itself. */
export function customClient(
  repo: Settings,
  remote: Remote,
  url: URL,
): Deno.HttpClient | undefined {
  const setting = (name: string): string | undefined => valuesFor(repo, url, name).at(-1);
  const file = (variable: string, name: string): string | undefined => {
    const path = repo.env[variable] ?? setting(name);
    if (!path || url.protocol !== "https:") return undefined;
    const text = readText(expandHome(path, repo.env));
    if (text === undefined) throw failure(`git's http.${name} names ${path}, which is missing`);
    return text;
  };
  const proxy = repo.config.get(`remote.${remote.name}.proxy`) ?? setting("proxy");
  const authorities = file("GIT_SSL_CAINFO", "sslCAInfo");
  const cert = file("GIT_SSL_CERT", "sslCert");
  const proxied = proxy && !isExempt(repo, url);
  if (!proxied && !authorities && !cert) return undefined;
  return Deno.createHttpClient({
    proxy: proxied ? { url: proxy.includes("://") ? proxy : `http://${proxy}` } : undefined,
    caCerts: authorities ? [authorities] : undefined,
    ...cert ? { cert, key: file("GIT_SSL_KEY", "sslKey") ?? cert } : {},
  });
}

/** The values of `http.NAME` and of each matching `http.<url>.NAME`, the closest match last. */
function valuesFor({ config }: Settings, url: URL, name: string): string[] {
  const scopes = config.subsections("http").filter((scope) => covers(scope, url))
    .sort((a, b) => a.length - b.length);
  return ["http", ...scopes.map((scope) => `http.${scope}`)]
    .flatMap((section) => config.all(`${section}.${name}`));
}

function covers(scope: string, url: URL): boolean {
  const prefix = URL.parse(scope);
  if (prefix?.protocol !== url.protocol || prefix.port !== url.port) return false;
  const labels = url.hostname.split(".");
  const wanted = prefix.hostname.split(".");
  return wanted.length === labels.length &&
    wanted.every((label, index) => label === "*" || label === labels[index]) &&
    `${url.pathname}/`.startsWith(prefix.pathname.replace(/\/?$/, "/"));
}

function isExempt({ env }: Settings, { hostname }: URL): boolean {
  return (env.no_proxy ?? env.NO_PROXY ?? "").split(/[\s,]+/).filter(Boolean).some((domain) =>
    domain === "*" || `.${hostname}`.endsWith(`.${domain.replace(/^\./, "")}`)
  );
}
