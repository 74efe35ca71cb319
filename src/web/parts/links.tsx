import type { FC } from "hono/jsx";
import { short } from "../../git/hash.ts";
import { branchName } from "../../git/refs/name.ts";
import { commentOf } from "../../verbs/trust/subject.ts";
import { pathTo, type View, withQuery } from "../site.ts";

type Link = FC<{ view: View; id: string }>;

/** What a key is called: its comment, up to any `@`. Whoever granted it chose that. */
export function nameOf({ trust }: View, fingerprint: string): string {
  const comment = commentOf(trust?.members.get(fingerprint)?.grants.at(-1)?.publicKey);
  return comment.split("@")[0].trim().slice(0, 40) || fingerprint.slice(0, 15);
}

/** Ids made near each other in time share their start, so it is the end that tells them apart. */
function shortId(id: string): string {
  return id.length > 12 ? `…${id.slice(-8)}` : id;
}

export const MemberLink: FC<{ view: View; id: string | null }> = ({ view, id }) =>
  id === null
    ? <span>nobody known</span>
    : (
      <a class="member" title={id} href={withQuery(pathTo(view, "members"), { key: id })}>
        {nameOf(view, id)}
      </a>
    );

/** A link to the page of an id, which reads as a noun and the id in short. */
function linkTo(page: string, noun: string, shorten: (id: string) => string): Link {
  return ({ view, id }) => (
    <a href={pathTo(view, page, id)}>
      {noun && `${noun} `}
      <code>{shorten(id)}</code>
    </a>
  );
}

export const CommitLink: Link = linkTo("commit", "", short);
export const PointLink: Link = linkTo("points", "Point", short);
export const SessionLink: Link = linkTo("sessions", "session", shortId);
export const PullLink: Link = linkTo("pulls", "pull request", shortId);
export const TaskLink: Link = linkTo("tasks", "task", shortId);

export const Branch: FC<{ name: string }> = ({ name }) => (
  <code class="chip">{branchName(name)}</code>
);
