import type { Env } from "../../context.ts";
import { failure, messageOf } from "../../errors.ts";

type Tls = Parameters<typeof Deno.createHttpClient>[0];

/**
 * A client that takes git's way to a URL, unless the runtime's own does. `setting` is git's proxy:
 * with none the environment decides, in git's order and not Deno's, and an empty one means none.
 */
export function clientThrough(
  setting: string | undefined,
  url: URL,
  env: Env,
  tls: Tls,
): Deno.HttpClient | undefined {
  const forScheme = url.protocol === "https:" ? env.https_proxy ?? env.HTTPS_PROXY : env.http_proxy;
  const proxy = setting ?? forScheme ?? env.all_proxy ?? env.ALL_PROXY;
  if (proxy && !isExempt(env, url)) {
    const address = proxy.includes("://") ? proxy : `http://${proxy}`;
    try {
      return Deno.createHttpClient({ ...tls, proxy: { url: address } });
    } catch (error) {
      throw failure(
        `cannot connect through git's proxy: ${messageOf(error)}`,
        "give it as an http, https or socks5 URL",
      );
    }
  }
  const hasVariable = Object.keys(env).some((name) => /^(https?|all)_proxy$/i.test(name));
  if (hasVariable) return directClient(url, tls);
  return Object.keys(tls).length > 0 ? Deno.createHttpClient(tls) : undefined;
}

function isExempt(env: Env, { hostname }: URL): boolean {
  return (env.no_proxy ?? env.NO_PROXY ?? "").split(/[\s,]+/).filter(Boolean).some((domain) =>
    domain === "*" || `.${hostname}`.endsWith(`.${domain.replace(/^\./, "")}`)
  );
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
