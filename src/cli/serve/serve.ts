import { resolve } from "pathe";
import type { Context } from "../../context.ts";
import { failure, misuse, notFound } from "../../errors.ts";
import { readText, stat } from "../../files.ts";
import { isWildcard, parseHostname, parsePublicUrl } from "../../server/hosts.ts";
import { ANONYMOUS_REQUESTS_PER_SECOND, SHUTDOWN_GRACE_MS } from "../../server/limits.ts";
import { locateAll } from "../../server/names.ts";
import type { ServerSettings } from "../../server/settings.ts";
import { startServer } from "../../server/supervisor.ts";
import { isLoopback } from "../../transport/url.ts";
import { within } from "../../waiting.ts";
import { command } from "../command.ts";
import { count, parsed, repeated, text, toggle, withDefault } from "../flags.ts";
import { portFlag } from "./port.ts";
import { interruption } from "./signals.ts";
import { keepWaking } from "./waking.ts";

export default command({
  flags: {
    root: withDefault(text("DIR", "The folder that holds the repositories"), "."),
    port: portFlag("8080"),
    hostname: withDefault(parsed("HOST", "The address to listen on", parseHostname), "127.0.0.1"),
    url: repeated(parsed("URL", "An address that clients use, as behind a proxy", parsePublicUrl)),
    cert: text("FILE", "Serve HTTPS with this certificate chain"),
    certKey: text("FILE", "The certificate's private key"),
    open: toggle("Let anyone write to repositories that have no members"),
    wake: toggle("Run each repository's wake rules as events arrive"),
    anonymousRate: withDefault(
      count("Requests a second from one address without a credential; 0 is no limit"),
      String(ANONYMOUS_REQUESTS_PER_SECOND),
    ),
  },
  details: "Prints its URL once it is ready, then one line a request on stderr.\n" +
    "SIGTERM lets pushes finish. Under --wake, SIGHUP reads the rules again.",
  example: "waymark serve --root repos --wake",
  async run({ flags, context, terminal }) {
    if (!flags.wake) Deno.permissions.revokeSync({ name: "run" });
    const root = resolve(context.cwd, flags.root);
    if (!stat(root)?.isDirectory) throw notFound(`${root} is not a folder`, "check --root");
    const { hostname, port, url: urls, open, wake, anonymousRate } = flags;
    const tls = readTls(flags.cert, flags.certKey);
    const settings = { root, hostname, port, urls, open, wake, anonymousRate, tls };
    warnOfExposure(settings, context);

    const interrupted = interruption();
    const repositories = () =>
      locateAll(root).map(({ name, gitDir }) => ({ name, commonDir: gitDir, workTree: null }));
    const waking = wake ? keepWaking({ root }, repositories, context, terminal) : undefined;
    try {
      const server = await startServer(settings, {
        log: terminal.note,
        warn: context.warn,
        moved: (repository, refs) => waking?.supervisor.moved(repository, refs),
      });
      if (locateAll(root).length === 0) {
        context.warn(`there is no bare repository directly under ${root} yet; check --root`);
      }
      await waking?.ready;
      terminal.print(server.url);
      await Promise.race([interrupted, server.crashed, waking?.supervisor.crashed ?? interrupted]);
      await withinGrace(Promise.all([server.stop(), waking?.supervisor.stop()]));
    } finally {
      await waking?.supervisor.stop();
    }
  },
});

function readTls(cert: string | undefined, key: string | undefined): ServerSettings["tls"] {
  if (cert === undefined && key === undefined) return undefined;
  if (cert === undefined || key === undefined) throw misuse("--cert and --cert-key go together");
  const read = (path: string, label: string): string => {
    const pem = readText(path);
    if (pem === undefined) throw notFound(`there is no file ${path}`);
    if (!pem.includes(`${label}-----`)) throw failure(`${path} holds no ${label} in PEM form`);
    return pem;
  };
  return { cert: read(cert, "CERTIFICATE"), key: read(key, "PRIVATE KEY") };
}

function warnOfExposure({ hostname, urls, tls, open }: ServerSettings, { warn }: Context): void {
  if (isLoopback(hostname)) return;
  if (!tls && !urls.some((url) => url.startsWith("https:"))) {
    warn("credentials will cross the network in the clear; use --cert, or a proxy and --url");
  }
  if (isWildcard(hostname) && urls.length === 0) {
    warn("without --url, host-bound credentials work only through localhost");
  }
  if (open) warn("anyone who can reach this server may write to repositories with no members");
}

/** A stalled client, or a second signal, ends the wait. */
async function withinGrace(stopping: Promise<unknown>): Promise<void> {
  const finished = await within(SHUTDOWN_GRACE_MS, Promise.race([stopping, interruption()]));
  if (finished === undefined) throw failure("stopped with requests still in flight");
}
