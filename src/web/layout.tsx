import { raw } from "hono/html";
import type { Child, FC } from "hono/jsx";
import { encode } from "../bytes.ts";
import { pathTo, type Site } from "./site.ts";
import styles from "./style.css" with { type: "text" };

/** What a page gives the frame around it. */
export interface Page {
  readonly title: string;
  /** Stands at the top in place of the title. */
  readonly heading?: Child;
  /** A link or a control, across from the heading. */
  readonly beside?: Child;
  /** A line of small print under the heading. */
  readonly meta?: Child;
  /** Spans both columns. */
  readonly above?: Child;
  readonly body: Child;
  /** A second, narrower column. */
  readonly aside?: Child;
  /** A path that the browser goes on to at once. */
  readonly leadsTo?: string;
}

const SECTIONS = [
  { path: "", label: "Overview" },
  { path: "pulls", label: "Pull requests" },
  { path: "tasks", label: "Tasks" },
  { path: "sessions", label: "Sessions" },
  { path: "points", label: "Points" },
  { path: "code", label: "Code" },
  { path: "members", label: "Members" },
  { path: "usage", label: "Usage" },
  { path: "memory", label: "Memory" },
] as const;

export type Section = (typeof SECTIONS)[number]["path"];

const MARK = "M7 1h2v2h4l2.5 2.5L13 8H9v7H7V8H2V3h5z";
const ICON = `data:image/svg+xml,${
  encodeURIComponent(
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path fill="#2f7fd1" d="${MARK}"/></svg>`,
  )
}`;

const stylesHash = new Uint8Array(await crypto.subtle.digest("SHA-256", encode(styles))).toBase64();

/** No script runs, and nothing loads: whatever slipped into a page could do nothing there. */
const HEADERS = {
  "Content-Type": "text/html; charset=utf-8",
  "Content-Security-Policy":
    `default-src 'none'; style-src 'sha256-${stylesHash}'; img-src data:; ` +
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-store",
};

interface Place {
  readonly site?: Site;
  readonly section?: Section;
  readonly status?: number;
}

/** A page inside its frame, as a response. */
export function respond(page: Page, { site, section, status }: Place = {}): Response {
  const document = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${page.title} · ${site?.name ?? "Waymark"}`}</title>
        <link rel="icon" href={ICON} />
        <style>{raw(styles)}</style>
      </head>
      <body>
        <header class="top">
          <a class="skip" href="#main">Skip to the content</a>
          <div class="brand">
            <svg width="20" height="20" viewBox="0 0 16 16" aria-hidden="true">
              <path fill="currentColor" d={MARK} />
            </svg>
            <a href={site ? pathTo(site) : "/"}>{site?.name ?? "Waymark"}</a>
          </div>
          {site && (
            <nav class="tabs" aria-label="Sections">
              {SECTIONS.map(({ path, label }) => (
                <a href={pathTo(site, path)} aria-current={path === section ? "page" : undefined}>
                  {label}
                </a>
              ))}
            </nav>
          )}
        </header>
        <Main {...page} />
      </body>
    </html>
  );
  const headers = { ...HEADERS, ...page.leadsTo && { Refresh: `0; url=${page.leadsTo}` } };
  return new Response(`<!doctype html>${document}`, { status, headers });
}

const Main: FC<Page> = ({ title, heading, beside, meta, above, body, aside }) => (
  <main id="main">
    <div class="stack tight">
      <div class="line spread">
        <h1>{heading ?? title}</h1>
        {beside}
      </div>
      {meta && <div class="line meta">{meta}</div>}
    </div>
    {above}
    {aside
      ? (
        <div class="columns">
          <div class="stack">{body}</div>
          <div class="stack">{aside}</div>
        </div>
      )
      : body}
  </main>
);
