import { raw } from "hono/html";
import type { Child, FC } from "hono/jsx";
import { readCommit } from "../../git/commit.ts";
import type { Oid } from "../../git/hash.ts";
import { type FileChange, treeChanges } from "../../git/tree_changes.ts";
import { FILES_A_PAGE, LINES_A_PAGE, LINES_AMONG_OTHERS, MAX_SHOWN_CHARACTERS } from "../limits.ts";
import { Badge, Card, Empty, Notice } from "../parts/boxes.tsx";
import { highlightedLines } from "../parts/highlight.ts";
import { pageOf } from "../parts/paging.tsx";
import { counted } from "../parts/words.tsx";
import { asked, here, pathTo, type View } from "../site.ts";
import { type DiffLine, diffLines } from "./hunks.ts";

interface DiffProps {
  readonly view: View;
  /** The two commits. With no `from`, every file is new. */
  readonly from: Oid | undefined;
  readonly to: Oid;
  /** What to show under a line, such as its review threads. */
  readonly under?: (path: string, line: DiffLine) => Child[];
}

const SIGNS = { same: "  ", added: "+ ", removed: "- ", gap: "" };

/** A page of the files that differ between two commits, or the one file that the query names. */
export const Diff: FC<DiffProps> = (props) => {
  const { view, from, to } = props;
  const { objects } = view.workspace.repo;
  const only = asked(view, "file");
  const changes = treeChanges(
    objects,
    from && readCommit(objects, from).tree,
    readCommit(objects, to).tree,
  );
  const wanted = only ? changes.filter(({ path }) => path === only).take(1) : changes;
  const { items, pager } = pageOf(view, "files", wanted, FILES_A_PAGE);
  return (
    <div class="stack" id="diff">
      {only && <a href={here(view, { file: null, lines: null })}>← All files</a>}
      {items.length === 0 && <Notice>No file changes.</Notice>}
      {items.map((change) => <FileDiff {...props} change={change} alone={only !== undefined} />)}
      {pager}
    </div>
  );
};

const FileDiff: FC<DiffProps & { change: FileChange; alone: boolean }> = (
  { view, to, under, change, alone },
) => {
  const { path, before, after } = change;
  const compared = diffLines(view.workspace.repo.objects, change);
  const lines = Array.isArray(compared) ? compared : [];
  const size = alone ? LINES_A_PAGE : LINES_AMONG_OTHERS;
  const { items, pager } = pageOf(view, "lines", lines, size);
  const count = (kind: DiffLine["kind"]): number =>
    lines.filter((line) => line.kind === kind).length;
  const texts = items.map(({ text }) => revealed(text.slice(0, MAX_SHOWN_CHARACTERS)));
  const html = highlightedLines(texts, path);
  const name = <code>{path}</code>;
  const summary = (
    <>
      {!before && <Badge tone="good">new</Badge>}
      {!after && <Badge tone="bad">deleted</Badge>}
      {before && after && before.mode !== after.mode && (
        <Badge tone="warn">mode {before.mode.toString(8)} → {after.mode.toString(8)}</Badge>
      )}
      <span class="good">+{count("added")}</span>
      <span class="bad">−{count("removed")}</span>
    </>
  );
  return (
    <Card
      title={after
        ? <a class="title" href={pathTo(view, "tree", to, ...path.split("/"))}>{name}</a>
        : name}
      beside={summary}
    >
      {!Array.isArray(compared) && <Empty>{compared.why}</Empty>}
      <table class="diff" aria-label={`Changes to ${path}`}>
        {items.map((line, at) => (
          <Line
            line={line}
            code={html ? raw(html[at]) : texts[at]}
            notes={under?.(path, line) ?? []}
          />
        ))}
      </table>
      {alone ? pager : lines.length > items.length && (
        <div class="pager">
          <a href={`${here(view, { file: path, files: null })}#diff`}>
            Show {counted(lines.length - items.length, "more line")}
          </a>
        </div>
      )}
    </Card>
  );
};

const Line: FC<{ line: DiffLine; code: Child; notes: readonly Child[] }> = (
  { line, code, notes },
) => (
  <>
    <tr class={line.kind}>
      <td class="number">{line.old}</td>
      <td class="number">{line.new}</td>
      <td>
        {SIGNS[line.kind]}
        {code}
        {line.text.length > MAX_SHOWN_CHARACTERS && <Badge tone="warn">line cut</Badge>}
      </td>
    </tr>
    {notes.map((note) => (
      <tr>
        <td class="thread" colspan={3}>{note}</td>
      </tr>
    ))}
  </>
);

/** Marks that reorder text could make code read as other than it runs, so they are spelled out. */
export function revealed(code: string): string {
  return code.replace(
    /[\u202a-\u202e\u2066-\u2069]/g,
    (mark) => `<U+${mark.charCodeAt(0).toString(16).toUpperCase()}>`,
  );
}
