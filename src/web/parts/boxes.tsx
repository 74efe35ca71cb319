import type { Child, FC, PropsWithChildren } from "hono/jsx";
import { shellQuote } from "../../program.ts";
import { here, type View } from "../site.ts";
import { sentence } from "./words.tsx";

export type Tone = "good" | "bad" | "warn" | "done" | "accent" | "teal" | "soft";

/** Tones for things that must only be told apart, such as lanes and members. */
export const PALETTE: readonly Tone[] = ["accent", "good", "done", "warn", "teal", "bad"];

interface CardProps {
  readonly title?: Child;
  readonly beside?: Child;
}

export const Card: FC<PropsWithChildren<CardProps>> = (props) => (
  <section class="card">
    {props.title && (
      <header class="line spread">
        <h2>{props.title}</h2>
        <span class="line meta">{props.beside}</span>
      </header>
    )}
    {props.children}
  </section>
);

/** A card with a margin around its content. */
export const Panel: FC<PropsWithChildren<CardProps>> = ({ title, beside, children }) => (
  <Card title={title} beside={beside}>
    <div class="body">{children}</div>
  </Card>
);

export const Badge: FC<PropsWithChildren<{ tone: Tone }>> = ({ tone, children }) => (
  <span class={`badge ${tone}`}>{children}</span>
);

/** Names and values. A value that is absent is left out, with its name. */
export const Facts: FC<{ of: Readonly<Record<string, Child>> }> = (props) => {
  const facts = Object.entries(props.of).filter(([, value]) => [value].flat().some(Boolean));
  if (facts.length === 0) return null;
  return (
    <dl class="facts body">
      {facts.map(([name, value]) => (
        <>
          <dt>{name}</dt>
          <dd class="line">{value}</dd>
        </>
      ))}
    </dl>
  );
};

/** A `waymark` command to copy. Each word is quoted, as some are an agent's. One click selects it. */
export const Command: FC<{ words: readonly string[] }> = ({ words }) => (
  // A control character would act on the terminal that this is pasted into, quoted or not.
  <pre class="command">{["waymark", ...words].map((word) => shellQuote(word.replace(/\p{C}/gu, " "))).join(" ")}</pre>
);

/** What stands where there is nothing to list: why, and what to type. */
export const Empty: FC<PropsWithChildren<{ words?: readonly string[] }>> = (props) => (
  <div class="empty stack tight">
    <p>{props.children}</p>
    {props.words && <Command words={props.words} />}
  </div>
);

/** A card that stands where its content cannot. */
export const Notice: FC<PropsWithChildren<{ words?: readonly string[] }>> = (props) => (
  <Card>
    <Empty {...props} />
  </Card>
);

interface RowsProps<T> {
  readonly items: readonly T[];
  readonly pager?: Child;
  readonly empty?: Child;
  readonly row: (item: T) => Child;
}

export function Rows<T>({ items, pager, empty, row }: RowsProps<T>): ReturnType<FC> {
  const rows = items.map((item) => <li>{row(item)}</li>);
  return <>{rows.length === 0 ? empty : <ul class="rows">{rows}</ul>}{pager}</>;
}

/** A card that holds nothing but rows. */
export function List<T>({ title, beside, ...rows }: CardProps & RowsProps<T>): ReturnType<FC> {
  return (
    <Card title={title} beside={beside}>
      <Rows {...rows} />
    </Card>
  );
}

interface FilterProps {
  readonly view: View;
  readonly choices: readonly string[];
  readonly current: string;
}

/** Links that set the query's `state`. */
export const Filter: FC<FilterProps> = ({ view, choices, current }) => (
  <nav class="tabs" aria-label="Filter">
    {choices.map((state) => (
      <a
        href={here(view, { state, cursor: null })}
        aria-current={state === current ? "true" : undefined}
      >
        {sentence(state)}
      </a>
    ))}
  </nav>
);

/** One of Waymark's own hints, in which backticks mark what to type. */
export const Advice: FC<{ text: string }> = ({ text }) => (
  <div class="meta stack tight">
    {sentence(text.replace(/^run (?=`)/, "")).split("`").map((part, at) =>
      at % 2 ? <pre class="command">{part}</pre> : part.trim() && <p>{part}</p>
    )}
  </div>
);
