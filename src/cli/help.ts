import type { Command, CommandEntry } from "./command.ts";
import { COMMANDS, GROUPS } from "./commands.ts";
import type { Flag } from "./flags.ts";
import { bold } from "./style.ts";
import { table } from "./table.ts";

/** The words that may follow `group`, each with what it does. */
export function wordsAfter(group: string): Map<string, string> {
  const prefix = group && `${group} `;
  const words = new Map<string, string>();
  for (const { name, brief } of COMMANDS.filter(({ name }) => name.startsWith(prefix))) {
    const [word, ...rest] = name.slice(prefix.length).split(" ");
    if (word.startsWith("_")) continue;
    if (rest.length === 0) words.set(word, brief);
    else if (!words.has(word)) words.set(word, GROUPS[prefix + word]);
  }
  return words;
}

/** `sessionId` as it is typed: `--session-id`. */
export function flagName(key: string): string {
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** A command's usage line: its arguments and the flags that it cannot do without. */
export function usageOf({ name }: CommandEntry, command: Command): string {
  const flags = Object.entries(command.flags ?? {});
  const needed = flags.filter(([, flag]) => flag.required).map(([key, flag]) =>
    flagUsage(key, flag)
  );
  const rest = flags.length > needed.length ? "[flags]" : undefined;
  return ["waymark", name, command.args, ...needed, rest].filter(Boolean).join(" ");
}

export function flagUsage(key: string, { placeholder, repeatable }: Flag<unknown>): string {
  return flagName(key) + (placeholder ? ` ${placeholder}` : "") + (repeatable ? "..." : "");
}

export function groupHelp(group: string): string {
  const words = wordsAfter(group);
  const program = `waymark ${group}`.trim();
  const global = [["-C DIR", "Run as if started in DIR"], ["--version", "Print the version"]];
  return [
    `${GROUPS[group]}.`,
    section("Usage", `${program} COMMAND`),
    section("Commands", table(null, [...words])),
    group === "" && section("Flags", table(null, global)),
    section("Example", `${program} ${[...words.keys()][0]} --help`),
  ].filter(Boolean).join("\n\n");
}

export function commandHelp(entry: CommandEntry, command: Command): string {
  const flags = Object.entries(command.flags ?? {}).map(([key, flag]) => [
    (flag.letter ? `-${flag.letter}, ` : "") + flagUsage(key, flag),
    flag.brief,
  ]);
  const below = [...wordsAfter(entry.name)];
  return [
    `${entry.brief}.`,
    command.details,
    section("Usage", usageOf(entry, command)),
    flags.length > 0 && section("Flags", table(null, flags)),
    below.length > 0 && section("Commands", table(null, below)),
    section("Example", command.example),
  ].filter(Boolean).join("\n\n");
}

function section(title: string, body: string): string {
  return `${bold(title)}\n${body.replace(/^/gm, "  ")}`;
}
