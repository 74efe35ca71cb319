import type { FC } from "hono/jsx";
import { readCommit, subjectOf } from "../../git/commit.ts";
import { short } from "../../git/hash.ts";
import { type Why, why } from "../../verbs/provenance/why.ts";
import type { Page } from "../layout.tsx";
import { Badge, Card, Facts } from "../parts/boxes.tsx";
import { CommitLink, MemberLink } from "../parts/links.tsx";
import { Output, Prose } from "../parts/prose.tsx";
import { When } from "../parts/words.tsx";
import { pathTo, type View } from "../site.ts";
import { Diff } from "./diff.tsx";
import { Origin } from "./origin.tsx";
import { visibleCommit } from "./visible.ts";

/** A commit's diff, beside why it was made. */
export async function commitPage(view: View): Promise<Page> {
  const { repo } = view.workspace;
  const id = visibleCommit(view, view.params.commit!);
  const commit = readCommit(repo.objects, id);
  const parents = repo.shallow().has(id) ? [] : commit.parents;
  const story = view.readsPrivate ? await why(view.workspace, id) : undefined;
  const title = subjectOf(commit).slice(0, 200) || "No message";
  const rest = commit.message.trimStart().slice(title.length).trim();
  return {
    title,
    beside: <a href={pathTo(view, "tree", id)}>Files</a>,
    meta: [
      <code>{short(id)}</code>,
      <span>{commit.author.name}</span>,
      <When view={view} at={commit.author.time * 1000} />,
      parents.map((parent) => (
        <span>
          after <CommitLink view={view} id={parent} />
        </span>
      )),
      story && <Signature view={view} commit={story.commit} />,
    ],
    body: [
      rest && <Output text={rest} />,
      story && <WhyCard view={view} story={story} />,
      <Diff view={view} from={parents[0]} to={id} />,
    ],
  };
}

const Signature: FC<{ view: View; commit: Why["commit"] }> = ({ view, commit }) => {
  if (commit.signature === "bad") return <Badge tone="bad">bad signature</Badge>;
  if (commit.signature === "unsupported") return <Badge tone="soft">signature not checked</Badge>;
  if (!commit.signer) return <Badge tone="soft">not signed</Badge>;
  if (!commit.member) return <Badge tone="warn">signed by a key that is no member</Badge>;
  return (
    <span>
      signed by <MemberLink view={view} id={commit.signer.fingerprint} />
    </span>
  );
};

const WhyCard: FC<{ view: View; story: Why }> = ({ view, story }) => (
  <Card title="Why">
    <div class="body stack tight">
      <Origin view={view} why={story} />
      {story.reply && <Prose text={story.reply.text} />}
    </div>
    <Facts
      of={{
        "Decided": story.sessions.flatMap(({ decisions }) => decisions)
          .map(({ question, chose }) => (
            <span>
              {question} <b>{chose ?? "Not answered"}</b>
            </span>
          )),
        "Task": story.tasks.map(({ task, title }) => (
          <a href={pathTo(view, "tasks", task)}>{title}</a>
        )),
        "Pull request": story.pulls.map(({ pull, title }) => (
          <a href={pathTo(view, "pulls", pull)}>{title}</a>
        )),
        "Approved by": story.pulls.flatMap(({ approvals }) => approvals)
          .map(({ fingerprint }) => <MemberLink view={view} id={fingerprint} />),
      }}
    />
  </Card>
);
