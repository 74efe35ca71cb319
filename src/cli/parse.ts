// The same function as in `node:util`, which takes nearly as long to load as Deno does to start.
import polyfill from "@pkgjs/parseargs";
import type * as util from "node:util";
import { messageOf, misuse, WaymarkError } from "../errors.ts";
import type { Command, CommandEntry } from "./command.ts";
import type { Flag, Flags, Values } from "./flags.ts";
import { flagName } from "./help.ts";
import { nearest } from "./suggest.ts";

export interface Parsed {
  readonly flags: Values<Flags>;
  readonly args: readonly string[];
}

const { parseArgs }: Pick<typeof util, "parseArgs"> = polyfill;

/** Reads a command's flags and arguments, or throws what is wrong with them. */
export function parseCall(
  { name }: CommandEntry,
  command: Command,
  words: readonly string[],
): Parsed {
  const hint = `run \`waymark ${name} --help\``;
  const flags = Object.entries(command.flags ?? {});
  const { typed, args } = scan(flags, words, hint);

  const places = command.args?.split(" ") ?? [];
  const needed = command.args?.replace(/\[.*?\]+(\.\.\.)?/g, "").match(/\S+/g) ?? [];
  if (args.length < needed.length) throw misuse(`${name} needs ${needed[args.length]}`, hint);
  if (args.length > places.length && !command.args?.includes("...")) {
    throw misuse(`${name} does not take ${JSON.stringify(args[places.length])}`, hint);
  }

  const values = flags.map(([key, flag]) => {
    const given = typed.get(key) ?? [];
    if (flag.required && given.length === 0) throw misuse(`${name} needs ${flagName(key)}`, hint);
    try {
      return [key, flag.read(given)];
    } catch (error) {
      const advice = error instanceof WaymarkError ? error.hint : undefined;
      throw misuse(`${flagName(key)}: ${messageOf(error)}`, advice ?? hint);
    }
  });
  return { flags: Object.fromEntries(values), args };
}

/** Sorts words into each flag's values, by the flag's key, and the arguments. */
function scan(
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
