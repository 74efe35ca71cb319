import type { Child, FC, PropsWithChildren } from "hono/jsx";
import { shellQuote } from "../../program.ts";
import { asked, here, type View } from "../site.ts";
import { sentence } from "./words.tsx";

export type Tone = "good" | "bad" | "warn" | "done" | "accent" | "teal" | "soft";

/** Tones for things that must only be told apart, such as lanes and members. */
export const PALETTE: readonly Tone[] = ["accent", "good", "done", "warn", "teal", "bad"];

export const Heading: FC<PropsWithChildren<{ title: Child; beside?: Child }>> = (props) => (
  <div class="stack tight">
    <div class="line spread">
      <h1>{props.title}</h1>
      {props.beside}
    </div>
    {props.children && <div class="line meta">{props.children}</div>}
  </div>
);

export const Card: FC<PropsWithChildren<{ title?: Child; beside?: Child }>> = (props) => (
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

interface RowsProps<T> {
  readonly of: readonly T[];
  readonly empty?: Child;
  readonly row: (item: T) => Child;
}

export function Rows<T>({ of, empty, row }: RowsProps<T>): ReturnType<FC> {
  if (of.length === 0) return <>{empty}</>;
  return <ul class="rows">{of.map((item) => <li>{row(item)}</li>)}</ul>;
}

interface PagerProps {
  readonly view: View;
  readonly next: string | null;
  /** The query parameter that holds the cursor. */
  readonly name?: string;
}

export const Pager: FC<PagerProps> = ({ view, next, name = "cursor" }) => {
  const isFirst = asked(view, name) === undefined;
  if (isFirst && next === null) return null;
  return (
    <div class="pager line spread">
      {isFirst ? <span /> : <a href={here(view, { [name]: null })}>← First page</a>}
      {next !== null && (
        <a rel="next" href={here(view, { [name]: next, event: null })}>Next page →</a>
      )}
    </div>
  );
};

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
