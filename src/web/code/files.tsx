import { raw } from "hono/html";
import type { FC } from "hono/jsx";
import { notFound } from "../../errors.ts";
import { readCommit } from "../../git/commit.ts";
import type { Oid } from "../../git/hash.ts";
import { entryAt, isTree, readTree, SUBMODULE_MODE, type TreeEntry } from "../../git/tree.ts";
import type { Page } from "../layout.tsx";
import { LINES_A_PAGE } from "../limits.ts";
import { Card, Empty, List } from "../parts/boxes.tsx";
import { highlightedLines } from "../parts/highlight.ts";
import { CommitLink } from "../parts/links.tsx";
import { pageOf } from "../parts/paging.tsx";
import { counted } from "../parts/words.tsx";
import { pathTo, type View } from "../site.ts";
import { revealed } from "./diff.tsx";
import { contentOf, linesOf } from "./hunks.ts";
import { visibleCommit } from "./visible.ts";

const ENTRIES_A_PAGE = 200;

interface Place {
  readonly view: View;
  readonly commit: Oid;
  readonly names: readonly string[];
  readonly entry: TreeEntry;
}

/** A folder's entries, or a file's text. */
export function filesPage(view: View): Page {
  const place = placeOf(view);
  const { commit, names, entry } = place;
  const trail = [view.name, ...names].map((name, depth) => (
    <>
      {depth > 0 && " / "}
      {depth === names.length
        ? name
        : <a href={pathTo(view, "tree", commit, ...names.slice(0, depth))}>{name}</a>}
    </>
  ));
  return {
    title: names.join("/") || "Files",
    heading: trail,
    meta: [
      <span>
        at <CommitLink view={view} id={commit} />
      </span>,
      <a href={pathTo(view, "history", commit)}>History</a>,
    ],
    body: isTree(entry) ? <Folder {...place} /> : <File {...place} />,
  };
}

/** A file's exact bytes, as a download that no browser will run or render. */
export function rawFile(view: View): Response {
  const { entry } = placeOf(view);
  const { objects } = view.workspace.repo;
  if (isTree(entry) || entry.mode === SUBMODULE_MODE) throw notFound("that is not a file");
  objects.prefetch([entry.id]);
  return new Response(
    ReadableStream.from(objects.stream(entry.id) ?? [objects.read(entry.id).bytes]),
    {
      headers: {
        "Content-Type": "application/octet-stream",
        "Content-Disposition": "attachment",
        "Content-Security-Policy": "default-src 'none'; sandbox",
        "Cross-Origin-Resource-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
      },
    },
  );
}

export const Folder: FC<Place & { title?: string }> = ({ view, commit, names, entry, title }) => {
  const entries = readTree(view.workspace.repo.objects, entry.id)
    .toSorted((a, b) => Number(isTree(b)) - Number(isTree(a)));
  return (
    <List
      title={title}
      {...pageOf(view, "entries", entries, ENTRIES_A_PAGE)}
      empty={<Empty>There are no files here.</Empty>}
      row={(child) => (
        <a class="title" href={pathTo(view, "tree", commit, ...names, child.name)}>
          <code class={isTree(child) ? "accent" : undefined}>
            {child.name}
            {isTree(child) && "/"}
          </code>
        </a>
      )}
    />
  );
};

const File: FC<Place> = ({ view, commit, names, entry }) => {
  const content = contentOf(view.workspace.repo.objects, entry);
  const download = <a href={pathTo(view, "raw", commit, ...names)}>Download</a>;
  if ("why" in content) {
    return (
      <Card title={entry.name} beside={download}>
        <Empty>{content.why}</Empty>
      </Card>
    );
  }
  const lines = linesOf(content);
  const { items, offset, pager } = pageOf(view, "lines", lines, LINES_A_PAGE);
  const code = revealed(items.join("\n"));
  const html = highlightedLines([code], entry.name)?.join("\n");
  return (
    <Card title={counted(lines.length, "line")} beside={download}>
      <div class="source scroll" tabindex={0} role="region" aria-label={entry.name}>
        <pre class="gutter" aria-hidden="true">
          {items.map((_, at) => <span id={`L${offset + at + 1}`}>{offset + at + 1}</span>)}
        </pre>
        <pre><code>{html === undefined ? code : raw(html)}</code></pre>
      </div>
      {pager}
    </Card>
  );
};

function placeOf(view: View): Place {
  const { objects } = view.workspace.repo;
  const commit = visibleCommit(view, view.params.commit!);
  const path = view.params.path ?? "";
  const entry = entryAt(objects, readCommit(objects, commit).tree, path);
  if (!entry) throw notFound(`there is no ${path} in that commit`);
  return { view, commit, names: path.split("/").filter(Boolean), entry };
}
