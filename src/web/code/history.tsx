import type { FC } from "hono/jsx";
import { readCommit, subjectOf } from "../../git/commit.ts";
import { short } from "../../git/hash.ts";
import { currentBranch } from "../../git/repository.ts";
import { findRevision } from "../../git/revision.ts";
import { TREE_MODE } from "../../git/tree.ts";
import { type Visit, walkCommits } from "../../git/walk.ts";
import type { Page } from "../layout.tsx";
import { PAGE_SIZE } from "../limits.ts";
import { Card, Empty, Heading, Pager, Rows } from "../parts/boxes.tsx";
import { Branch } from "../parts/links.tsx";
import { When } from "../parts/words.tsx";
import { asked, pageOf, pathTo, type View, withQuery } from "../site.ts";
import { Folder } from "./files.tsx";
import { codeRefs, findVisibleCommit, visibleCommit } from "./visible.ts";

const RECENT_COMMITS = 5;

/** The default branch's files and latest commits, beside the branches and tags. */
export function codePage(view: View): Page {
  const { repo } = view.workspace;
  const commit = findVisibleCommit(view, "HEAD");
  const branch = currentBranch(repo) ?? "HEAD";
  const root = commit && { mode: TREE_MODE, name: "", id: readCommit(repo.objects, commit).tree };
  return {
    title: "Code",
    body: (
      <>
        <Heading title="Code" />
        <div class="columns">
          <div class="stack">
            {commit && root
              ? (
                <>
                  <Card
                    title={<Branch name={branch} />}
                    beside={<a href={pathTo(view, "history", commit)}>History</a>}
                  >
                    <Rows
                      of={walkCommits(repo, [commit]).take(RECENT_COMMITS).toArray()}
                      row={(visit) => <CommitLine view={view} commit={visit} />}
                    />
                  </Card>
                  <Card title="Files">
                    <Folder view={view} commit={commit} names={[]} entry={root} />
                  </Card>
                </>
              )
              : (
                <Card>
                  <Empty>
                    {branch} has no commits yet. Send some with <code>git push</code>.
                  </Empty>
                </Card>
              )}
          </div>
          <div class="stack">
            <Refs view={view} title="Branches" prefix="refs/heads/" />
            <Refs view={view} title="Tags" prefix="refs/tags/" />
          </div>
        </div>
      </>
    ),
  };
}

const Refs: FC<{ view: View; title: string; prefix: string }> = ({ view, title, prefix }) => {
  const { repo } = view.workspace;
  const cursor = title.toLowerCase();
  const { items, nextCursor } = pageOf(view, cursor, codeRefs(repo, prefix), PAGE_SIZE);
  return (
    <Card title={title}>
      <Rows
        of={items}
        empty={<Empty>None.</Empty>}
        row={(ref) => {
          const name = ref.name.slice(prefix.length);
          const commit = findRevision(repo, ref.id);
          if (!commit) return <code>{name}</code>;
          return (
            <div class="line spread">
              <a href={withQuery(pathTo(view, "history", commit), { of: name })}>
                <code>{name}</code>
              </a>
              <span class="meta">
                <When view={view} at={readCommit(repo.objects, commit).committer.time * 1000} />
              </span>
            </div>
          );
        }}
      />
      <Pager view={view} name={cursor} next={nextCursor} />
    </Card>
  );
};

/** The commits that one commit reaches, newest first. */
export function historyPage(view: View): Page {
  const commit = visibleCommit(view, view.params.commit!);
  const walk = walkCommits(view.workspace.repo, [commit]);
  const { items, nextCursor } = pageOf(view, "cursor", walk, PAGE_SIZE);
  // Anyone can put a name in a link, so it is shown only if it leads to this commit.
  const name = asked(view, "of");
  const title = `History of ${
    name && findVisibleCommit(view, name) === commit ? name : short(commit)
  }`;
  return {
    title,
    body: (
      <>
        <Heading title={title} beside={<a href={pathTo(view, "tree", commit)}>Files</a>} />
        <Card>
          <Rows of={items} row={(visit) => <CommitLine view={view} commit={visit} />} />
          <Pager view={view} next={nextCursor} />
        </Card>
      </>
    ),
  };
}

export const CommitLine: FC<{ view: View; commit: Visit }> = ({ view, commit }) => (
  <div>
    <a class="title" href={pathTo(view, "commit", commit.id)}>
      {subjectOf(commit).slice(0, 200) || "No message"}
    </a>
    <div class="line meta">
      <code>{short(commit.id)}</code>
      <span>{commit.author.name}</span>
      <When view={view} at={commit.author.time * 1000} />
    </div>
  </div>
);
