import { hintOf, messageOf, misuse } from "../errors.ts";
import type { Command, CommandEntry } from "./command.ts";
import type { Flags, Values } from "./flags.ts";
import { flagName } from "./help.ts";
import { scan } from "./scan.ts";

export interface Parsed {
  readonly flags: Values<Flags>;
  readonly args: readonly string[];
}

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
      throw misuse(`${flagName(key)}: ${messageOf(error)}`, hintOf(error) ?? hint);
    }
  });
  return { flags: Object.fromEntries(values), args };
}
