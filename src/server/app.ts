import { type Context as HonoContext, Hono } from "hono";
import { VERSION } from "../version.ts";
import type { Connection } from "./connections.ts";
import { describeRequest, type Exchange } from "./exchange.ts";
import { indexPage } from "./index_page.ts";
import { NO_ROUTE } from "./problem.ts";
import { Reception, type ReceptionOptions } from "./reception.ts";
import { ROUTES } from "./routes.ts";

export interface AppOptions extends ReceptionOptions {
  log(line: string): void;
}

type Env = { Bindings: Connection };
type Answer = (exchange: Exchange, params: Record<string, string>) => Promise<Response>;

/** Every route of the server: its own three, then the table's, under each repository's name. */
export function createApp(options: AppOptions): Hono<Env> {
  const { sites, context } = options;
  const reception = new Reception(options);
  const app = new Hono<Env>();

  const served = (name: string, answer: Answer) => async (c: HonoContext<Env>) => {
    const started = performance.now();
    const request = c.req.raw;
    const exchange: Exchange = { request, address: reception.guard.addressOf(request, c.env.peer) };
    const response = await answer(exchange, c.req.param());
    const { site, proven, address } = exchange;
    // A streamed body still reads from the repository after its handler has returned.
    const release = (): void => site?.[Symbol.dispose]();
    c.env.completed.then(release, release);

    response.headers.set("X-Content-Type-Options", "nosniff");
    if (!response.headers.has("Cache-Control")) response.headers.set("Cache-Control", "no-store");
    const { status } = response;
    const milliseconds = performance.now() - started;
    site?.metrics.countRequest(name, status, milliseconds / 1000);
    const who = `${address} ${proven?.caller.subject ?? "-"}`;
    const what = `${describeRequest(request)} ${status} ${milliseconds.toFixed(1)}ms`;
    options.log(`${context.now().toISOString()} ${who} ${what}`);
    return response;
  };

  const forAnyone = (respond: () => Promise<Response>) =>
    served("server", async (exchange) => {
      try {
        reception.guard.admitStranger(exchange);
        return await respond();
      } catch (error) {
        return reception.refuse(exchange, error, "json");
      }
    });

  // A health check must pass whatever its Host, and however busy its neighbours are.
  const health = { status: "ok", version: VERSION };
  app.get("/health", served("health", () => Promise.resolve(Response.json(health))));
  app.get("/", forAnyone(indexPage(options.settings.root, sites)));
  app.get(
    "/openapi.json",
    forAnyone(async () => Response.json((await import("./openapi.ts")).openApiDocument())),
  );
  for (const route of ROUTES) {
    const answer: Answer = (exchange, params) => reception.answer(exchange, route, params);
    app.on(route.method, `/:repo${route.path}`, served(route.name, answer));
  }
  app.notFound(forAnyone(() => Promise.reject(NO_ROUTE)));
  return app;
}
