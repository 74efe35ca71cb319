import { decode } from "../../../bytes.ts";
import { unlessFailing } from "../../../errors.ts";
import { parseConfig, type Setting } from "../../config/parse.ts";
import type { Fault } from "./fault.ts";

/** What in a `.gitmodules` file could make a recursive clone run a program or leave its folder. */
export function checkGitmodules(bytes: Uint8Array): Fault | undefined {
  for (const { key, value } of settingsOf(decode(bytes))) {
    const [, name, variable] = /^submodule\.(.*)\.([^.]+)$/s.exec(key) ?? [];
    if (name === undefined) continue;
    const unsafe = (fault: string, what: string): Fault => (
      { name: fault, detail: `submodule ${JSON.stringify(name)} has an unsafe ${what}` }
    );
    if (name === "" || name.split(/[/\\]/).includes("..")) return unsafe("gitmodulesName", "name");
    if (value === null) continue;
    if (variable === "url" && !isSafeUrl(value)) return unsafe("gitmodulesUrl", "url");
    if (variable === "path" && value.startsWith("-")) return unsafe("gitmodulesPath", "path");
    if (variable === "update" && value.startsWith("!")) return unsafe("gitmodulesUpdate", "update");
  }
}

/** Git acts on the lines before one that it cannot parse, and histories do hold such files. */
function settingsOf(text: string): Setting[] {
  const parse = (start: string): Setting[] | undefined =>
    unlessFailing(() => parseConfig(start, ".gitmodules").flatMap(({ setting }) => setting ?? []));
  const lines = text.split("\n");
  let settings = parse(text);
  if (settings) return settings;
  for (let good = 0, bad = lines.length; bad - good > 1;) {
    const middle = (good + bad) >>> 1;
    const parsed = parse(lines.slice(0, middle).join("\n"));
    if (parsed) [good, settings] = [middle, parsed];
    else bad = middle;
  }
  return settings ?? [];
}

function isSafeUrl(url: string): boolean {
  if (url.startsWith("-")) return false;
  const hasNewline = /\n|%0a/i.test(url);
  if (/^(\.\.?[/\\]|git:\/\/)/.test(url)) {
    // Climbing out of the parent's URL must not leave one with no host.
    const climb = /^(\.\.?[/\\])*/.exec(url)![0];
    return !hasNewline && !(climb.includes("..") && /^[:/]/.test(url.slice(climb.length)));
  }
  const web = /^(?:https?|ftps?)(?:::(.*)|(:\/\/.*))$/s.exec(url);
  return !web || (!hasNewline && /^\w*:\/\/([^/@]*@)?[^/@?#]+([/?#]|$)/.test(web[1] ?? web[2]));
}
