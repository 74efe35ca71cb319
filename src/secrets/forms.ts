import { kindOfName } from "./names.ts";
import { endOf, matchFrom, type Rule } from "./spans.ts";
import { isCredential, ruleFor } from "./values.ts";

const { raw } = String;
// A quote, tab or line end may be escaped.
const QUOTE = raw`(?:\\{0,8}["'])`;
const GAP = raw`(?:\s|\\{1,8}[rnt]){1,64}`;
const NAME = raw`(?<name>[\w.:-]{1,64})`;
const VALUE = raw`(?<value>[^\s"'\x60\\]{4,256})`;

/** Each form by the text that gives it away, where its match starts. With no name, it has a password. */
const FORMS: Readonly<Record<string, string>> = {
  // XML's elements and attributes, a variable in Kubernetes, and a constant in PHP.
  "</": raw`(?<=<${NAME}>(?<value>[^\s<>"\\]{4,256}))`,
  "value=": `(?<=(?:key|name)=${QUOTE}${NAME}${QUOTE} )value=${QUOTE}${VALUE}${QUOTE}`,
  "value:": `(?<=name: ${NAME}${GAP})value: ${QUOTE}?${VALUE}`,
  "define(": raw`define\( ?${QUOTE}${NAME}${QUOTE}, {0,32}${QUOTE}${VALUE}${QUOTE}`,
  // A session's cookie, and an entry in `.netrc`.
  "ookie:": raw`ookie: (?:[^\s;]{1,512}; ){0,16}?[\w.-]{0,32}(?i:sess|sid)[\w.-]{0,32}=` +
    raw`(?<value>[\w%.+/=-]{12,4096})`,
  "passw": raw`(?<=machine [\w.-]{1,256}${GAP}login [^\s\\]{1,256}${GAP})password ${VALUE}`,
  // MySQL's programs, its SQL, and PostgreSQL's.
  " -":
    raw`(?= -p)(?<=\b(?:mysql|mariadb)[\w-]{0,8}(?: [\w.=:/$@-]{1,64}){0,12}) -p${QUOTE}?${VALUE}`,
  "IDENTIFIED BY '": `IDENTIFIED BY '${VALUE}'`,
  "PASSWORD '": `(?<= )PASSWORD '${VALUE}'`,
};

const patterns = new Map<string, RegExp>();

/** To find a cue's last character and then look back is twice as fast as to look for the cues. */
const cues = Object.keys(FORMS);
const endings = RegExp.escape(cues.map((cue) => cue.at(-1)).join(""));
const CUE = new RegExp(`[${endings}](?<=(${cues.map(RegExp.escape).join("|")}))`, "g");

/** Finds the credentials that common files and programs take without an assignment. */
export const findInForms: Rule = (text, found) => {
  for (let cue, position = 0; (cue = matchFrom(CUE, text, position));) {
    position = endOf(cue);
    const form = patterns.getOrInsertComputed(cue[1], (cue) => new RegExp(FORMS[cue], "dy"));
    const match = matchFrom(form, text, position - cue[1].length);
    if (match === null) continue;
    const { name, value } = match.groups!;
    const literal = !/[a-z]/.test(name ?? "");
    const kind = name === undefined ? "password" : kindOfName(name, literal);
    if (!kind || !isCredential({ kind, value, literal, quoted: true, standsAlone: true })) continue;
    const [start, end] = match.indices!.groups!.value!;
    found.push({ start, end, rule: ruleFor(kind) });
  }
};
