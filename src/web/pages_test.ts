import { deepEqual, doesNotMatch, equal, match, ok } from "node:assert/strict";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { pagesOf, showcase } from "../../tests/support/showcase.ts";
import { openHub } from "../hub/hub.ts";
import { logRef } from "../hub/names.ts";
import { workspaceOf } from "../verbs/workspace.ts";
import { LINES_AMONG_OTHERS, PAGE_SIZE } from "./limits.ts";
import { renderPage } from "./pages.tsx";

function visitor(box: Sandbox, cwd: string, readsPrivate = true) {
  const hub = openHub(box.open(cwd), box.context(cwd));
  const site = { name: "client", base: "/client", workspace: workspaceOf(hub), readsPrivate };
  const get = async (path: string) => {
    const response = await renderPage(new Request(`http://localhost/client${path}`), site);
    return { status: response.status, headers: response.headers, html: await response.text() };
  };
  /** The text that a reader sees. */
  const read = async (path: string) =>
    (await get(path)).html.replace(/<style>.*<\/style>|<[^>]*>/gs, " ").replace(/\s+/g, " ");
  return { get, read, [Symbol.dispose]: () => hub[Symbol.dispose]() };
}

Deno.test("a pull request shows its diff, its thread and the signed prompt behind it", async () => {
  using box = new Sandbox();
  const { pull } = await showcase(box, "work");
  using pages = visitor(box, "work");
  const text = await pages.read(`/pulls/${pull}`);
  match(text, /src\/client.ts \+7 −3/);
  match(text, /await sleep .{0,40} open thread src\/client.ts:7 reviewer just now Add jitter here/);
  match(text, /Give up after four attempts\. signed by claude/);
});

Deno.test("a merged pull request still shows what it changed", async () => {
  using box = new Sandbox();
  const { writer, pull, head } = await showcase(box, "work");
  const baseCommit = box.git("work", "rev-parse", "main");
  box.git("work", "merge", "--quiet", "--ff-only", head);
  await writer.write(logRef("pr", pull), "reviewer", {
    type: "pr.merged",
    head,
    mergeCommit: head,
    baseCommit,
  });
  using pages = visitor(box, "work");
  match(await pages.read(`/pulls/${pull}`), /reviewer merged this as .* src\/client.ts \+7 −3/);
});

Deno.test("where code is public, no page gives away what was said", async () => {
  using box = new Sandbox();
  const shown = await showcase(box, "work");
  using pages = visitor(box, "work", false);
  for (const path of pagesOf(shown)) {
    const { status, html } = await pages.get(path);
    equal(status, /^\/(sessions|points|usage|memory)/.test(path) ? 401 : 200, path);
    doesNotMatch(html, /Give up after|idempotency|read once|handle errors|51,350/, path);
  }
  const hidden = [
    shown.prompted,
    shown.point,
    "point-context%2Fv1%2Fheads%2Fmaster",
    encodeURIComponent(shown.sessionRef),
  ];
  for (const id of hidden) {
    for (
      const path of [`/commit/${id}`, `/history/${id}`, `/tree/${id}`, `/raw/${id}/event.json`]
    ) {
      equal((await pages.get(path)).status, 404, path);
    }
  }
});

Deno.test("a redacted prompt is a marker, even while its bytes remain", async () => {
  using box = new Sandbox();
  const { writer, session, sessionRef, prompted } = await showcase(box, "work");
  await writer.redact(sessionRef, "operator", prompted);
  using pages = visitor(box, "work");
  const text = await pages.read(`/sessions/${session}`);
  match(text, /redacted/);
  doesNotMatch(text, /Give up after/);
  equal((await pages.get(`/raw/${prompted}/event.json`)).status, 404);
});

Deno.test("a raw file is its exact bytes, as a download", async () => {
  using box = new Sandbox();
  const head = box.commit(box.init("work"), "Page", { "a b/é#?%.html": "<script>run()</script>" });
  using pages = visitor(box, "work");
  const [, link] = /href="\/client([^"]*html)"/.exec(
    (await pages.get(`/tree/${head}/a%20b`)).html,
  )!;
  const { html, headers } = await pages.get(link.replace("/tree/", "/raw/"));
  deepEqual(
    [html, headers.get("Content-Type"), headers.get("Content-Disposition")],
    ["<script>run()</script>", "application/octet-stream", "attachment"],
  );
});

Deno.test("following a list's pages meets every item once", async () => {
  using box = new Sandbox();
  const { writer } = await showcase(box, "work");
  const titles = Array.from({ length: PAGE_SIZE * 2 + 1 }, (_, n) => `Chore ${n}`);
  for (const title of titles) {
    await writer.write(writer.newRef("task"), "operator", { type: "task.opened", title });
  }
  using pages = visitor(box, "work");
  const met: string[] = [];
  for (let path: string | undefined = "/tasks"; path;) {
    const { html }: { html: string } = await pages.get(path);
    const here = html.match(/Chore \d+/g)!;
    ok(here.length <= PAGE_SIZE);
    met.push(...here);
    path = /rel="next" href="\/client([^"]*)"/.exec(html)?.[1];
  }
  deepEqual(met, titles);
});

Deno.test("a long diff is cut, with a link to the rest, and a binary one is named", async () => {
  using box = new Sandbox();
  const long = Array.from({ length: LINES_AMONG_OTHERS + 5 }, (_, n) => `line-${n}\n`).join("");
  const head = box.commit(box.init("work"), "Add", { "long.txt": long, "image.png": "\0" });
  using pages = visitor(box, "work");
  match(await pages.read(`/commit/${head}`), /This file is binary.* line-299 Show 5 more lines/);
  match(await pages.read(`/commit/${head}?file=long.txt`), /line-304/);
});

Deno.test("a diff shows every line whose bytes changed, whatever its encoding", async () => {
  using box = new Sandbox();
  box.init("work");
  const commit = (latin1: string, script: string) => {
    Deno.writeFileSync(box.path("work/latin1"), Uint8Array.from(latin1, (c) => c.charCodeAt(0)));
    box.git("work", "add", "latin1");
    return box.commit("work", "Change", { script });
  };
  commit("café\nk=1\n", "run\nnaïve\n");
  const head = commit("cafè\nk=2\n", "\uFEFFrun\nnaïve\n");
  using pages = visitor(box, "work");
  match(
    await pages.read(`/commit/${head}`),
    /latin1 \+2 −2 .* script \+1 −1 1 - run 1 \+ run 2 2 naïve/,
  );
});

Deno.test("in an empty clone with no hub, each page says what to type", async () => {
  using box = new Sandbox();
  using pages = visitor(box, box.init("work"));
  for (
    const section of ["", "pulls", "tasks", "sessions", "points", "members", "usage", "memory"]
  ) {
    const { status, html } = await pages.get(`/${section}`);
    equal(status, 200, section);
    match(html, /class="command">waymark /, section);
  }
  match(await pages.read("/code"), /main has no commits yet/);
  for (const path of ["/nothing", "/pulls/0123", "/tasks/0123", "/sessions/0123"]) {
    equal((await pages.get(path)).status, 404, path);
  }
  equal((await pages.get("/code?branches=x")).status, 400);
});
