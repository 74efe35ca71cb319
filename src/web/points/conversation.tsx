import type { Child, FC } from "hono/jsx";
import type { Item } from "../../harness/adapter.ts";
import { viewEvent } from "../../harness/view.ts";
import { formatJson } from "../../json.ts";
import type { ShownPoint } from "../../verbs/point/show.ts";
import { Output, Prompt, Prose } from "../parts/prose.tsx";
import { gist } from "../parts/words.tsx";
import { pathTo, type View, withQuery } from "../site.ts";

/** The page of a Point that holds an event, scrolled to it. */
export function eventPath(view: View, point: string, event: string | null): string {
  const anchor = event === null ? "" : `#event-${encodeURIComponent(event.toWellFormed())}`;
  return withQuery(pathTo(view, "points", point), { event }) + anchor;
}

/** A page of a Point's events. Only what was said is open; tools and thoughts are folded. */
export const Conversation: FC<{ view: View; point: ShownPoint }> = ({ view, point }) => (
  <ol class="rows conversation">
    {point.events.map((event) => {
      const { id, items } = viewEvent(event);
      const parts = items.length === 0
        ? [<Folded label="Record" text={formatJson(event)} />]
        : items.flatMap((item) => describe(item, point.manifest.source.agent ?? "Agent") ?? []);
      return parts.length > 0 && (
        <li id={`event-${id}`}>
          <div class="stack tight">{parts}</div>
          <a href={eventPath(view, point.id, id)} aria-label="Link to this event">#</a>
        </li>
      );
    })}
  </ol>
);

function describe(item: Item, agent: string): Child {
  switch (item.kind) {
    case "prompt":
      return (
        <>
          <p class="meta">Prompt</p>
          <Prompt text={item.text} />
        </>
      );
    case "reply":
      return (
        <>
          <p class="meta">{agent}</p>
          <Prose text={item.text} />
        </>
      );
    case "call":
      return <Folded label={item.tool} text={item.text} />;
    case "result":
      return <Folded label={item.failed ? "Failed" : "Result"} text={item.text} />;
    case "thinking":
      return <Folded label="Thinking" text={item.text} />;
    case "summary":
      return <Folded label="Summary of earlier turns" text={item.text} />;
    case "note":
      return <Folded label="Note" text={item.text} />;
    case "usage":
      return null;
  }
}

const Folded: FC<{ label: string; text: string }> = ({ label, text }) => (
  <details class="folded">
    <summary>
      <b>{label}</b> <code>{gist(text)}</code>
    </summary>
    <Output text={text} />
  </details>
);
