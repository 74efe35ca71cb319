import { raw } from "hono/html";
import type { FC } from "hono/jsx";
import markdownIt from "markdown-it";
import { MAX_SHOWN_CHARACTERS } from "../limits.ts";
import { highlighted } from "./highlight.ts";
import { counted } from "./words.tsx";

/** Whether a link that someone else wrote may be followed. */
export function isWebLink(url: string): boolean {
  return /^https?:\/\//i.test(url);
}

// HTML stays text, and an image stays a link: loading one would tell its host who is reading.
const markdown = markdownIt({
  html: false,
  breaks: true,
  highlight: (code, language) => highlighted(code, language) ?? "",
}).disable("image");
markdown.validateLink = isWebLink;
markdown.core.ruler.push("quoted", ({ tokens }) => {
  for (const token of tokens.flatMap((token) => [token, ...token.children ?? []])) {
    // Quoted headings must not outrank the page's own, and its policy allows no `style`.
    if (/^h[12]$/.test(token.tag)) token.tag = "h3";
    if (token.tag === "td" || token.tag === "th") token.attrs = null;
    if (token.type === "link_open") token.attrSet("rel", "nofollow noreferrer");
  }
});

const Cut: FC<{ text: string }> = ({ text }) => {
  const more = text.length - MAX_SHOWN_CHARACTERS;
  if (more <= 0) return null;
  return (
    <p class="meta">
      … and {counted(more, "more character")}. A <code>show --json</code> command has them all.
    </p>
  );
};

function shown(text: string): string {
  return text.slice(0, MAX_SHOWN_CHARACTERS).toWellFormed();
}

/** Markdown that someone else wrote. */
export const Prose: FC<{ text: string }> = ({ text }) => (
  <div class="prose">
    {raw(markdown.render(shown(text)))}
    <Cut text={text} />
  </div>
);

/** What a person asked of an agent. */
export const Prompt: FC<{ text: string }> = ({ text }) => (
  <div class="prompt">
    <Prose text={text} />
  </div>
);

/** Text exactly as it is, such as a tool's output. */
export const Output: FC<{ text: string }> = ({ text }) => (
  <>
    <pre class="output">{shown(text)}</pre>
    <Cut text={text} />
  </>
);
