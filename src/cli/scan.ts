// The same function as in `node:util`, which takes nearly as long to load as Deno does to start.
import polyfill from "@pkgjs/parseargs";
import type * as util from "node:util";
import { misuse } from "../errors.ts";
import type { Flag } from "./flags.ts";
import { flagName } from "./help.ts";
import { nearest } from "./suggest.ts";

const { parseArgs }: Pick<typeof util, "parseArgs"> = polyfill;

/** Sorts words into each flag's values, by the flag's key, and the arguments. */
export function scan(
  flags: readonly (readonly [string, Flag<unknown>])[],
  words: readonly string[],
  hint: string,
): { typed: Map<string, string[]>; args: string[] } {
  const byName = new Map(flags.map(([key, flag]) => [flagName(key), { key, flag }]));
  const options: util.ParseArgsOptionsConfig = {};
  for (const [name, { flag: { placeholder, letter } }] of byName) {
    options[name.slice(2)] = {
      type: placeholder ? "string" : "boolean",
      ...letter && { short: letter },
    };
  }
  const { tokens, positionals } = parseArgs({
    args: [...words],
    options,
    strict: false,
    tokens: true,
  });

  const typed = new Map<string, string[]>();
  for (
    const { name, rawName, value, inlineValue } of tokens.filter((token) => token.kind === "option")
  ) {
    const known = byName.get(`--${name}`);
    if (!known) {
      const meant = nearest(rawName, [...byName.keys()]);
      throw misuse(`there is no flag ${rawName}${meant ? `; did you mean ${meant}?` : ""}`, hint);
    }
    const { key, flag } = known;
    if (!flag.placeholder && value !== undefined) throw misuse(`${rawName} takes no value`, hint);
    if (flag.placeholder && (value === undefined || (!inlineValue && byName.has(value)))) {
      throw misuse(`${rawName} needs a value`, hint);
    }
    if (flag.placeholder && !flag.repeatable && typed.has(key)) {
      throw misuse(`${rawName} is given twice`, hint);
    }
    typed.set(key, [...typed.get(key) ?? [], value ?? ""]);
  }
  return { typed, args: positionals };
}
