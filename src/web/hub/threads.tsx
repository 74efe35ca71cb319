import type { FC } from "hono/jsx";
import { short } from "../../git/hash.ts";
import type { Pull, Review, Thread } from "../../hub/kinds/pull.ts";
import { PAGE_SIZE } from "../limits.ts";
import { Badge, Command, List, type Tone } from "../parts/boxes.tsx";
import { MemberLink } from "../parts/links.tsx";
import { pageOf } from "../parts/paging.tsx";
import { Prose } from "../parts/prose.tsx";
import { counted, When } from "../parts/words.tsx";
import { here, type View } from "../site.ts";

const VERDICTS: Readonly<Record<Review["decision"], readonly [Tone, string]>> = {
  approve: ["good", "approved"],
  reject: ["bad", "asked for changes"],
  comment: ["soft", "reviewed"],
};

/** A pull request's reviews and threads, in the order that their signers dated them. */
export const Discussion: FC<{ view: View; pull: Pull }> = ({ view, pull }) => {
  const dateOf = (item: Review | Thread): number =>
    Date.parse("at" in item ? item.at : item.comments[0]?.at) || 0;
  const all = [...pull.reviews, ...pull.threads].sort((a, b) => dateOf(a) - dateOf(b));
  if (all.length === 0) return null;
  return (
    <List
      title="Reviews and threads"
      {...pageOf(view, "discussion", all)}
      row={(item) =>
        "decision" in item
          ? <ReviewItem view={view} review={item} />
          : <ThreadItem view={view} pull={pull} thread={item} />}
    />
  );
};

const ReviewItem: FC<{ view: View; review: Review }> = ({ view, review }) => {
  const [tone, verdict] = VERDICTS[review.decision];
  const lapsed = review.dismissed ? "dismissed" : review.stale ? "stale" : undefined;
  return (
    <>
      <div class="line meta">
        <MemberLink view={view} id={review.author} />
        <Badge tone={lapsed ? "soft" : tone}>{verdict}</Badge>
        <code>{short(review.head)}</code>
        {lapsed && <Badge tone="warn">{lapsed}</Badge>}
        <When view={view} at={review.at} />
      </div>
      {review.body && <Prose text={review.body} />}
    </>
  );
};

export const ThreadItem: FC<{ view: View; pull: Pull; thread: Thread }> = (
  { view, pull, thread },
) => {
  const { path, line, resolved, comments } = thread;
  const earlier = Math.max(0, comments.length - PAGE_SIZE);
  return (
    <div class="stack tight">
      <div class="line meta">
        <Badge tone={resolved ? "soft" : "warn"}>{resolved ? "resolved" : "open thread"}</Badge>
        {path && (
          <a href={`${here(view, { file: path, files: null, lines: null })}#diff`}>
            <code>{path}{line && `:${line}`}</code>
          </a>
        )}
        {path && thread.head && thread.head !== pull.head && <span>on an earlier head</span>}
        {earlier > 0 && <span>after {counted(earlier, "earlier comment")}</span>}
      </div>
      {comments.slice(earlier).map(({ author, at, body }) => (
        <div>
          <div class="line meta">
            <MemberLink view={view} id={author} />
            <When view={view} at={at} />
          </div>
          <Prose text={body} />
        </div>
      ))}
      {!resolved && pull.state === "open" && (
        <details class="folded">
          <summary>Reply or resolve</summary>
          <Command
            words={["pr", "reply", "--pr", pull.id, "--thread", thread.id, "--body", "TEXT"]}
          />
          <Command words={["pr", "resolve", "--pr", pull.id, "--thread", thread.id]} />
        </details>
      )}
    </div>
  );
};
