import type { Env } from "../../context.ts";

type Tls = Parameters<typeof Deno.createHttpClient>[0];

/**
 * A client that takes git's way to a URL, unless the runtime's own does. `proxy` is git's setting:
 * with none the environment decides, which Deno reads itself, and an empty one means no proxy.
 */
export function clientThrough(
  proxy: string | undefined,
  url: URL,
  env: Env,
  tls: Tls,
): Deno.HttpClient | undefined {
  const isDirect = proxy === "" || isExempt(env, url) || (!proxy && lacksHttpProxy(env, url));
  if (proxy && !isDirect) {
    const address = proxy.includes("://") ? proxy : `http://${proxy}`;
    return Deno.createHttpClient({ ...tls, proxy: { url: address } });
  }
  const hasVariable = Object.keys(env).some((name) => /^(https?|all)_proxy$/i.test(name));
  if (isDirect && hasVariable) return directClient(url, tls);
  return Object.keys(tls).length > 0 ? Deno.createHttpClient(tls) : undefined;
}

function isExempt(env: Env, { hostname }: URL): boolean {
  return (env.no_proxy ?? env.NO_PROXY ?? "").split(/[\s,]+/).filter(Boolean).some((domain) =>
    domain === "*" || `.${hostname}`.endsWith(`.${domain.replace(/^\./, "")}`)
  );
}

/** Git's curl ignores `HTTP_PROXY` in capitals, which Deno obeys. */
function lacksHttpProxy(env: Env, { protocol }: URL): boolean {
  return protocol === "http:" && !(env.http_proxy || env.all_proxy || env.ALL_PROXY);
}

/** Deno has no option for this, but reads its variables anew for each client. */
function directClient({ hostname }: URL, tls: Tls): Deno.HttpClient {
  const before = Deno.env.get("NO_PROXY");
  Deno.env.set("NO_PROXY", hostname);
  try {
    return Deno.createHttpClient(tls);
  } finally {
    if (before === undefined) Deno.env.delete("NO_PROXY");
    else Deno.env.set("NO_PROXY", before);
  }
}
