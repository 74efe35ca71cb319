import { misuse } from "../../errors.ts";
import { decodeExactly, encodeExactly } from "../../exact_text.ts";
import { rewriteLocked } from "../lock.ts";
import { canonicalKey, parseConfig, type Span } from "./parse.ts";

/** Given a key's values in the file, the values that it should have. */
export type ConfigEdit = (values: readonly string[]) => readonly string[];

/**
 * Changes keys in a repository's own config file, under git's lock, and leaves every other line as
 * it is. An open `Repository` keeps the settings that it was opened with.
 *
 * @example editConfig(repo, { "user.name": () => ["claude"], "commit.gpgsign": () => [] });
 */
export function editConfig(
  { commonDir }: { readonly commonDir: string },
  edits: Readonly<Record<string, ConfigEdit>>,
): void {
  const path = `${commonDir}/config`;
  rewriteLocked(commonDir, path, (content) => {
    const before = decodeExactly(content);
    const after = Object.entries(edits)
      .reduce((text, [key, edit]) => editKey(text, path, key, edit), before);
    return after === before ? undefined : encodeExactly(after);
  });
}

function editKey(text: string, path: string, key: string, edit: ConfigEdit): string {
  const [, section, subsection, name] = /^([\w-]+)(?:\.(.+))?\.([a-z][a-z\d-]*)$/i.exec(key) ?? [];
  if (!name) throw misuse(`${JSON.stringify(key)} is not a valid git config key`);
  const wanted = canonicalKey(key);
  const spans = parseConfig(text, path);
  const own = spans.filter(({ setting }) => setting?.key === wanted);
  const values = own.map(({ setting }) => setting?.value ?? "true");
  const next = edit(values);
  if (JSON.stringify(next) === JSON.stringify(values)) return text;

  const lines = next.map((value) => `\n\t${name} = ${quoteValue(value)}`).join("");
  const last = spans.findLast((span) => `${span.section}.${name.toLowerCase()}` === wanted);
  if (!last) {
    const header = subsection ? `${section} "${subsection.replace(/["\\]/g, "\\$&")}"` : section;
    return `${text}${text === "" || text.endsWith("\n") ? "" : "\n"}[${header}]${lines}\n`;
  }
  const emptied = next.length > 0 ? [] : spans.filter((span, index) => {
    const rest = spans.slice(index + 1).find((later) => !own.includes(later));
    return !span.setting && span.section === last.section && !rest?.setting;
  });
  const grown = text.slice(0, last.end) + lines + text.slice(last.end);
  return [...own, ...emptied].sort((a, b) => b.start - a.start).reduce(withoutSpan, grown);
}

/** Cuts a span, with the line break and indent before it. */
function withoutSpan(text: string, { start, end }: Span): string {
  return text.slice(0, start).replace(/\n?[ \t]*$/, "") + text.slice(end);
}

function quoteValue(value: string): string {
  const escaped = value.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n").replaceAll("\t", "\\t");
  return /^ | $|[#;\r]/.test(value) ? `"${escaped}"` : escaped;
}
