import { ADMIN_ROUTES } from "./api/admin.ts";
import { PULL_ROUTES } from "./api/pulls.ts";
import { RECORD_ROUTES } from "./api/records.ts";
import { REMOTE_ROUTES } from "./api/remotes.ts";
import { TRANSCRIPT_ROUTES } from "./api/transcripts.ts";
import { TRUST_ROUTES } from "./api/trust.ts";
import { UPKEEP_ROUTES } from "./api/upkeep.ts";
import { GIT_ROUTES } from "./git/routes.ts";
import { NO_ROUTE, problemOf, problemResponse } from "./problem.ts";
import type { Route } from "./route.ts";

/** Whatever else is asked for is a page. Their code is large, so it loads with the first. */
const PAGE_ROUTE: Route = {
  name: "page",
  method: "GET",
  path: "/*",
  access: "read",
  summary: "The pages",
  errors: "text",
  answer: "text/html",
  async handle(request, visit) {
    // A program that misspells a route must still get JSON.
    const isForApi = new URL(request.url).pathname.split("/")[2] === "hub";
    if (isForApi) return problemResponse(problemOf(NO_ROUTE), "json");
    const { renderPage } = await import("../web/pages.tsx");
    const { name, access } = visit;
    const site = { name, base: `/${name}`, workspace: visit, readsPrivate: access.sessions };
    return await renderPage(request, site);
  },
};

/** Every route of a repository. The first that matches a request answers it. */
export const ROUTES: readonly Route[] = [
  ...GIT_ROUTES,
  ...TRUST_ROUTES,
  ...RECORD_ROUTES,
  ...PULL_ROUTES,
  ...TRANSCRIPT_ROUTES,
  ...ADMIN_ROUTES,
  ...REMOTE_ROUTES,
  ...UPKEEP_ROUTES,
  PAGE_ROUTE,
];
