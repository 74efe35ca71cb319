import * as stricli from "@stricli/core";
import { messageOf, misuse, WaymarkError } from "../errors.ts";
import type { Command, CommandEntry } from "./command.ts";
import type { Flag, Flags, Values } from "./flags.ts";
import { flagName } from "./help.ts";

export interface Parsed {
  readonly flags: Values<Flags>;
  readonly args: readonly string[];
}

type Typed = Readonly<Record<string, string | string[] | boolean | undefined>>;
type Parameters = stricli.Command<stricli.CommandContext>["parameters"];

/** Reads a command's flags and arguments, or throws what is wrong with them. */
export async function parseCall(
  { name }: CommandEntry,
  command: Command,
  words: readonly string[],
): Promise<Parsed> {
  const hint = `run \`waymark ${name} --help\``;
  const flags = Object.entries(command.flags ?? {});
  const { typed, args } = await scan(flags, words, hint);

  const places = command.args?.split(" ") ?? [];
  const needed = command.args?.replace(/\[.*?\]+(\.\.\.)?/g, "").match(/\S+/g) ?? [];
  if (args.length < needed.length) throw misuse(`${name} needs ${needed[args.length]}`, hint);
  if (args.length > places.length && !command.args?.includes("...")) {
    throw misuse(`${name} does not take ${JSON.stringify(args[places.length])}`, hint);
  }

  const values = flags.map(([key, flag]) => {
    const given = [typed[key] ?? []].flat().filter((word) => word !== false).map(String);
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

async function scan(
  flags: readonly (readonly [string, Flag<unknown>])[],
  words: readonly string[],
  hint: string,
): Promise<{ typed: Typed; args: string[] }> {
  const parameters = {
    flags: Object.fromEntries(flags.map(([key, flag]) => [key, parameterFor(flag)])),
    aliases: Object.fromEntries(
      flags.flatMap(([key, { letter }]) => letter ? [[letter, key]] : []),
    ),
    positional: { kind: "array", parameter: { brief: "", parse: String } },
  };
  let scanned: { typed: Typed; args: string[] } | undefined;
  const target = stricli.buildCommand({
    // Stricli checks flags against a type, and these are known only as the program runs.
    parameters: parameters as never,
    docs: { brief: "" },
    func: (typed: Typed, ...args: string[]) => void (scanned = { typed, args }),
  });
  const scanner = {
    caseStyle: "allow-kebab-for-camel",
    allowArgumentEscapeSequence: true,
  } as const;
  const application = stricli.buildApplication(target, { name: "waymark", scanner }, {});

  let said = "";
  const stream = { write: (text: string): void => void (said += text) };
  await stricli.run(application, words, { process: { stdout: stream, stderr: stream } });
  if (scanned) return scanned;
  throw misuse(said.trim().replace(/^No flag registered for/, "there is no flag"), hint);
}

function parameterFor(flag: Flag<unknown>): NonNullable<Parameters["flags"]>[string] {
  const { brief, placeholder, repeatable: variadic } = flag;
  return placeholder === undefined
    ? { kind: "boolean", brief, optional: true, withNegated: false }
    : { kind: "parsed", brief, optional: true, variadic, parse: String };
}
