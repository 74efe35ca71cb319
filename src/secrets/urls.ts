import { isPlaceholder } from "./placeholders.ts";
import { endOf, matchFrom, type Rule } from "./spans.ts";

const USER = /([^\s"'`\\/:<>[]{0,256})/;
/** People leave `@`, `#` and `/` in passwords. A port, real or templated, is no password. */
const PASSWORD = /:(?!\d{1,5}[/?#,]|\/)([^\s"`\\/<>]{1,1024}|[\w+=-]{1,64}\/[\w+=/-]{0,64}[\w+=])/;
const USER_INFO = new RegExp(`${USER.source}(?:${PASSWORD.source})?@(?=[\\w[$%{])`, "y");

/** Finds the passwords in URLs and connection strings, and tokens given as the user name. */
export const findUrlCredentials: Rule = (text, found) => {
  const lastAt = text.includes("@") ? text.lastIndexOf("@") : -1;
  if (lastAt < 0) return;
  for (let at = text.indexOf("://"); at >= 0 && at < lastAt; at = text.indexOf("://", at + 3)) {
    const match = matchFrom(USER_INFO, text, at + 3);
    if (match === null) continue;
    const [, user, password] = match;
    const end = endOf(match) - 1;
    if (isToken(user)) found.push({ start: match.index, end, rule: "token in a URL" });
    else if (password && !isPlaceholder(password)) {
      found.push({ start: end - password.length, end, rule: "password in a URL" });
    }
  }
};

function isToken(user: string): boolean {
  return /^\w{32,}$/.test(user) && /\d/.test(user) && !isPlaceholder(user);
}
