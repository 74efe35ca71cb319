import type { FC } from "hono/jsx";
import type { ListedPull, Pull } from "../../hub/kinds/pull.ts";
import type { Page } from "../layout.tsx";
import { Badge, Empty, Filter, List, type Tone } from "../parts/boxes.tsx";
import { Branch, MemberLink } from "../parts/links.tsx";
import { pageAsked, paged } from "../parts/paging.tsx";
import { counted, gist, titled, When } from "../parts/words.tsx";
import { chosen, pathTo, type View } from "../site.ts";

const STATES = ["open", "merged", "closed"] as const;

export const STATE_TONES: Readonly<Record<Pull["state"], Tone>> = {
  open: "good",
  merged: "done",
  closed: "soft",
};

export const CHECK_TONES: Readonly<Record<Pull["checks"][number]["status"], Tone>> = {
  started: "warn",
  success: "good",
  failure: "bad",
  neutral: "soft",
};

/** The pull requests in one state, newest first. */
export async function pullsPage(view: View): Promise<Page> {
  const state = chosen(view, "state", STATES);
  const pulls = await view.workspace.hub.pulls({ state, order: "newest", ...pageAsked(view) });
  const open = ["pr", "open", "--title", "TITLE", "--head", "BRANCH"];
  return {
    title: "Pull requests",
    beside: <Filter view={view} choices={STATES} current={state} />,
    body: (
      <List
        {...paged(view, pulls)}
        empty={<Empty words={open}>No pull request is {state}. To propose a branch:</Empty>}
        row={(pull) => <PullLine view={view} pull={pull} />}
      />
    ),
  };
}

export const PullLine: FC<{ view: View; pull: ListedPull }> = ({ view, pull }) => {
  const threads = pull.threads.filter(({ resolved }) => !resolved).length;
  return (
    <>
      <div class="line">
        <a class="title" href={pathTo(view, "pulls", pull.id)}>{titled(pull.title)}</a>
        {pull.approvals.length > 0 && (
          <Badge tone="good">{counted(pull.approvals.length, "approval")}</Badge>
        )}
        {pull.rejections.length > 0 && <Badge tone="bad">changes asked</Badge>}
        {pull.headChecks.map(({ name, status }) => (
          <Badge tone={CHECK_TONES[status]}>{gist(name, 40)}: {status}</Badge>
        ))}
      </div>
      <div class="line meta">
        <span>
          <MemberLink view={view} id={pull.author} /> into <Branch name={pull.base} />
        </span>
        {threads > 0 && <span>{counted(threads, "open thread")}</span>}
        <When view={view} at={pull.updatedAt} />
      </div>
    </>
  );
};
