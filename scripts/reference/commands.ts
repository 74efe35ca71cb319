import type { Command, CommandEntry } from "../../src/cli/command.ts";
import { COMMANDS } from "../../src/cli/commands.ts";
import { flagUsage, usageOf } from "../../src/cli/help.ts";

const OPENING = `# Commands

<!-- Written by \`deno task reference\`. To change this page, change the commands. -->

- Results go to stdout; progress, warnings and errors go to stderr. A command that creates something prints its id alone.
- The exit code is 0 when done, 1 when it failed, 2 for wrong usage and 3 when refused: by policy, for lack of rights, for a lost claim, or by a failed \`verify\`.
- Any unique prefix names an id, and any revision names a commit. Durations are seconds, or like \`15m\`, \`1h\` and \`90d\`. \`-\` is stdin.
- \`-C DIR\`, before the command, works as in git. \`NO_COLOR\` turns colour off, and \`WAYMARK_DEBUG=1\` adds a stack trace to an error.
- \`REPO\` is a bare repository under \`--root\`. Without it, a command acts on the current repository.
- \`point …\` is short for \`waymark point …\`.`;

/** The page, as it should be for these commands. */
export async function commandsPage(): Promise<string> {
  const described = new Map<Command, string>();
  const sections = [OPENING];
  for (const entry of COMMANDS) {
    const { default: command } = await entry.load();
    const twin = described.get(command);
    sections.push(
      `## ${entry.name.replaceAll("_", "\\_")}`,
      twin ? `The same as \`${twin}\`.` : describe(entry, command),
    );
    described.set(command, twin ?? entry.name);
  }
  return `${sections.join("\n\n")}\n`;
}

function describe(entry: CommandEntry, command: Command): string {
  const flags = Object.entries(command.flags ?? {}).map(([key, flag]) =>
    `- \`${flag.letter ? `-${flag.letter}, ` : ""}${flagUsage(key, flag)}\`: ${flag.brief}`
  );
  return [
    `${entry.brief}. ${command.details?.replace(/\s+/g, " ") ?? ""}`.trim(),
    `\`${usageOf(entry, command)}\``,
    flags.join("\n"),
    `\`\`\`console\n${command.example.replace(/^/gm, "$ ")}\n\`\`\``,
  ].filter(Boolean).join("\n\n");
}
