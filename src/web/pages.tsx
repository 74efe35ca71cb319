import { Hono } from "hono";
import { type ErrorKind, failure, notFound, refusal, WaymarkError } from "../errors.ts";
import { formatChallenge } from "../hub/auth/challenge.ts";
import { commitPage } from "./code/commit.tsx";
import { filesPage, rawFile } from "./code/files.tsx";
import { codePage, historyPage } from "./code/history.tsx";
import { membersPage } from "./hub/members.tsx";
import { memoryPage } from "./hub/memory.tsx";
import { pullPage } from "./hub/pull.tsx";
import { pullsPage } from "./hub/pulls.tsx";
import { sessionPage } from "./hub/session.tsx";
import { sessionsPage } from "./hub/sessions.tsx";
import { taskPage } from "./hub/task.tsx";
import { tasksPage } from "./hub/tasks.tsx";
import { usagePage } from "./hub/usage.tsx";
import { type Page, respond, type Section } from "./layout.tsx";
import { overviewPage } from "./overview.tsx";
import { Advice, Empty, List } from "./parts/boxes.tsx";
import { sentence } from "./parts/words.tsx";
import { pointsPage } from "./points/graph.tsx";
import { pointPage } from "./points/point.tsx";
import type { Site, View } from "./site.ts";

interface PageRoute {
  readonly path: string;
  readonly section: Section;
  readonly page: (view: View) => Page | Response | Promise<Page>;
}

/** Every page, by its path below the site's base. */
const PAGES: readonly PageRoute[] = [
  { path: "/", section: "", page: overviewPage },
  { path: "/pulls", section: "pulls", page: pullsPage },
  { path: "/pulls/:id", section: "pulls", page: pullPage },
  { path: "/tasks", section: "tasks", page: tasksPage },
  { path: "/tasks/:id", section: "tasks", page: taskPage },
  { path: "/sessions", section: "sessions", page: sessionsPage },
  { path: "/sessions/:id", section: "sessions", page: sessionPage },
  { path: "/points", section: "points", page: pointsPage },
  { path: "/points/:id", section: "points", page: pointPage },
  { path: "/code", section: "code", page: codePage },
  { path: "/history/:commit", section: "code", page: historyPage },
  { path: "/commit/:commit", section: "code", page: commitPage },
  { path: "/tree/:commit/:path{.+}?", section: "code", page: filesPage },
  { path: "/raw/:commit/:path{.+}", section: "code", page: rawFile },
  { path: "/members", section: "members", page: membersPage },
  { path: "/usage", section: "usage", page: usagePage },
  { path: "/memory", section: "memory", page: memoryPage },
];

/** What was said stays private even where the code is public. */
const PRIVATE_SECTIONS: readonly Section[] = ["sessions", "points", "usage", "memory"];

const STATUS: Readonly<Record<ErrorKind, number>> = {
  "usage": 400,
  "refused": 401,
  "not-found": 404,
  "failed": 500,
};

const app = new Hono<{ Bindings: Site }>({
  // The first segment is the site's base.
  getPath: ({ url }) => new URL(url).pathname.replace(/^\/[^/]*|\/$/g, "") || "/",
});

for (const { path, section, page } of PAGES) {
  app.get(path, async ({ req, env: site }) => {
    if (PRIVATE_SECTIONS.includes(section) && !site.readsPrivate) {
      throw refusal(
        "only members may read this",
        "sign in with the output of `waymark credential` as the password",
      );
    }
    const { hub, context } = site.workspace;
    const view = {
      ...site,
      url: new URL(req.url),
      params: req.param(),
      trust: await hub.trust(),
      now: context.now(),
    };
    const result = await page(view);
    return result instanceof Response ? result : respond(result, { site, section });
  });
}
app.notFound(({ env: site }) => problemPage(notFound("there is no such page"), site));
app.onError((error, { env: site }) => {
  if (error instanceof WaymarkError && error.kind !== "failed") return problemPage(error, site);
  // A fault may name a path on the server, which is for its operator.
  site.workspace.context.warn(`a page failed: ${error.message}`);
  const hint = "the server's log has the cause; to check the repository, run `waymark fsck`";
  return problemPage(failure("this page could not be read", hint), site);
});

/** Answers a request for one of a site's pages. */
export async function renderPage(request: Request, site: Site): Promise<Response> {
  return await app.fetch(request, site);
}

/** The page that lists a server's public repositories. */
export function renderIndex(names: readonly string[]): Response {
  return respond({
    title: "Repositories",
    heading: "Public repositories",
    meta: (
      <>
        A private one is at its own address. Its password is the output of{" "}
        <code>waymark credential</code>.
      </>
    ),
    body: (
      <List
        items={names}
        empty={
          <Empty words={["hub", "policy", "set", "--public"]}>
            There are none. To make one public:
          </Empty>
        }
        row={(name) => <a class="title" href={`/${encodeURIComponent(name)}/`}>{name}</a>}
      />
    ),
  });
}

function problemPage({ kind, message, hint }: WaymarkError, site: Site): Response {
  const page = { title: sentence(message), body: hint && <Advice text={hint} /> };
  const response = respond(page, { site, status: STATUS[kind] });
  if (kind === "refused") response.headers.set("WWW-Authenticate", formatChallenge());
  return response;
}
