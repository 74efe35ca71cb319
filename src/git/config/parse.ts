import { failure } from "../../errors.ts";

/** One setting. Its key has the section and name in lower case, and any subsection as written. */
export interface Setting {
  readonly key: string;
  /** `null` for a name with no `=`, which means true. */
  readonly value: string | null;
}

/** A setting or a section header, and where it stands in the file's text. */
export type Span =
  & { readonly start: number; readonly end: number; readonly section: string }
  & ({ readonly setting: Setting } | { readonly setting?: undefined });

const BLANK = /(?:\s+|[#;][^\n]*)/y;
const SECTION = /\[([\w.-]+)(?:[ \t]+"((?:[^"\\\n]|\\[^\n])*)")?\]/y;
const NAME = /([A-Za-z][A-Za-z0-9-]*)[ \t\r]*(?:(=)|(?=\n|$))/y;
const ESCAPES: Readonly<Record<string, string>> = {
  "\n": "",
  "\\": "\\",
  '"': '"',
  n: "\n",
  t: "\t",
  b: "\b",
};

/** Reads git's config syntax. `path` names the file in errors. */
export function parseConfig(text: string, path: string): Span[] {
  const spans: Span[] = [];
  let section = "";
  let at = 0;

  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) at = pattern.lastIndex;
    return match;
  };
  const malformed = (): Error =>
    failure(
      `line ${text.slice(0, at).split("\n").length} of ${path} is not valid git config`,
      "correct or remove that line",
    );
  const takeValue = (): string => {
    let value = "";
    let spaces = "";
    let quoted = false;
    for (; at < text.length && text[at] !== "\n"; at++) {
      let char = text[at];
      if (!quoted && (char === "#" || char === ";")) {
        take(BLANK);
        break;
      }
      if (!quoted && " \t\r".includes(char)) {
        if (value !== "") spaces += char;
        continue;
      }
      if (char === '"') [quoted, char] = [!quoted, ""];
      else if (char === "\\") {
        at += text.startsWith("\r\n", at + 1) ? 2 : 1;
        char = ESCAPES[text[at] ?? "\n"];
        if (char === undefined) throw malformed();
      }
      [value, spaces] = [value + spaces + char, ""];
    }
    if (quoted) throw malformed();
    return value;
  };

  while (at < text.length) {
    if (take(BLANK)) continue;
    const start = at;
    const header = take(SECTION);
    if (header) {
      const subsection = header[2] === undefined ? "" : `.${header[2].replace(/\\(.)/gs, "$1")}`;
      section = header[1].toLowerCase() + subsection;
      spans.push({ start, end: at, section });
      continue;
    }
    const name = take(NAME);
    if (!name) throw malformed();
    const setting = {
      key: `${section}.${name[1].toLowerCase()}`,
      value: name[2] ? takeValue() : null,
    };
    spans.push({ start, end: at, section, setting });
  }
  return spans;
}

/** A key as settings hold it: only the subsection keeps its case. */
export function canonicalKey(key: string): string {
  return key.replace(/^[^.]*|[^.]*$/g, (part) => part.toLowerCase());
}
