import { type AppOptions, createApp } from "./app.ts";
import { acceptConnections, type Listening } from "./connections.ts";
import { hostsOf } from "./hosts.ts";
import { problemResponse } from "./problem.ts";
import { Sites } from "./sites.ts";

const STOPPING = { status: 503, error: "the server is stopping", hint: "try again in a moment" };

/** Starts answering requests. Once it is closing, new ones are turned away. */
export function listen(options: Omit<AppOptions, "hosts" | "sites">): Listening {
  const { settings, context } = options;
  let closing = false;
  const { port, close } = acceptConnections({
    ...settings,
    answer: (request, connection) =>
      closing ? problemResponse(STOPPING, "text") : app.fetch(request, connection),
    warn: context.warn,
  });
  const sites = new Sites(settings.root, context);
  const hosts = hostsOf(settings.urls, settings.hostname, port);
  const app = createApp({ ...options, sites, hosts });
  return {
    port,
    async close(): Promise<void> {
      closing = true;
      await close();
      sites[Symbol.dispose]();
    },
  };
}
