import type { FC } from "hono/jsx";
import { readCommit, subjectOf } from "../../git/commit.ts";
import { short } from "../../git/hash.ts";
import { currentBranch } from "../../git/repository.ts";
import { findRevision } from "../../git/revision.ts";
import { TREE_MODE } from "../../git/tree.ts";
import { type Visit, walkCommits } from "../../git/walk.ts";
import type { Page } from "../layout.tsx";
import { Empty, List, Notice } from "../parts/boxes.tsx";
import { Branch } from "../parts/links.tsx";
import { pageOf } from "../parts/paging.tsx";
import { When } from "../parts/words.tsx";
import { asked, pathTo, type View, withQuery } from "../site.ts";
import { Folder } from "./files.tsx";
import { codeRefs, findVisibleCommit, visibleCommit } from "./visible.ts";

const RECENT_COMMITS = 5;

/** The default branch's files and latest commits, beside the branches and tags. */
export function codePage(view: View): Page {
  return {
    title: "Code",
    body: <DefaultBranch view={view} />,
    aside: [
      <Refs view={view} title="Branches" prefix="refs/heads/" />,
      <Refs view={view} title="Tags" prefix="refs/tags/" />,
    ],
  };
}

const DefaultBranch: FC<{ view: View }> = ({ view }) => {
  const { repo } = view.workspace;
  const commit = findVisibleCommit(view, "HEAD");
  const branch = currentBranch(repo) ?? "HEAD";
  if (!commit) {
    return (
      <Notice>
        {branch} has no commits yet. Send some with <code>git push</code>.
      </Notice>
    );
  }
  const root = { mode: TREE_MODE, name: "", id: readCommit(repo.objects, commit).tree };
  return (
    <>
      <List
        title={<Branch name={branch} />}
        beside={<a href={pathTo(view, "history", commit)}>History</a>}
        items={walkCommits(repo, [commit]).take(RECENT_COMMITS).toArray()}
        row={(visit) => <CommitLine view={view} commit={visit} />}
      />
      <Folder title="Files" view={view} commit={commit} names={[]} entry={root} />
    </>
  );
};

const Refs: FC<{ view: View; title: string; prefix: string }> = ({ view, title, prefix }) => {
  const { repo } = view.workspace;
  return (
    <List
      title={title}
      {...pageOf(view, title.toLowerCase(), codeRefs(repo, prefix))}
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
  );
};

/** The commits that one commit reaches, newest first. */
export function historyPage(view: View): Page {
  const commit = visibleCommit(view, view.params.commit!);
  const page = pageOf(view, "cursor", walkCommits(view.workspace.repo, [commit]));
  // Anyone can put a name in a link, so it is shown only if it leads to this commit.
  const name = asked(view, "of");
  const label = name && findVisibleCommit(view, name) === commit ? name : short(commit);
  return {
    title: `History of ${label}`,
    beside: <a href={pathTo(view, "tree", commit)}>Files</a>,
    body: <List {...page} row={(visit) => <CommitLine view={view} commit={visit} />} />,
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
