import type { Kind } from "./values.ts";

/** A name's last telling word: what comes before it, the word, and what comes after. */
const NAME = /^(.*)(pass(?:word|wd|phrase)?|pwd|secret|token|key|credentials?|auth)(\d?(?:_.*)?)$/i;
/** Suffixes that make it the name of something about the credential. */
const ABOUT =
  /_(?:file|path|dir|ur[il]|endpoint|name|ids?|arn|ref|type|kind|env|var|header|field|param|prefix|len|length|size|min|max|limit|count|ttl|expir\w*|timeout|format|mode|method|hash|algorithm|alg|pattern|regexp?|label|policy|error|message|enabled|required|user|username|host|domain|provider|version)(?:_|$)/i;
const NOT_SECRET = /(?:public|publishable|page|next|csrf)[_-]?$/i;
/** `key` alone is far too common, so in code it counts only after one of these. */
const KIND_OF_KEY =
  /(?:api|access|secret|private|signing|encryption|auth|account|master|license|client|service|app|admin|subscription|deploy|shared)[_.-]?$/i;

/** What a name says of its value, if it is a credential's. `isVariable` is as in `NAME=value`. */
export function kindOfName(name: string, isVariable: boolean): Kind | null {
  const [, prefix, word, suffix] = NAME.exec(name) ?? [];
  if (word === undefined || ABOUT.test(suffix) || NOT_SECRET.test(prefix)) return null;
  switch (word.toLowerCase()) {
    case "key":
      if (KIND_OF_KEY.test(prefix)) return "token";
      return isVariable && prefix.endsWith("_") ? "any key" : null;
    case "pass":
      // Not `bypass`, nor the `PASS:` of a test runner.
      return /[_.-]$/.test(prefix) || /^pass$|[a-z]Pass$/.test(name) ? "password" : null;
    case "auth":
      return suffix === "" ? "any key" : null;
    default:
      return /^(?:p|secret)/i.test(word) ? "password" : "token";
  }
}
