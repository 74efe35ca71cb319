import type { Context, Env } from "../context.ts";
import { misuse } from "../errors.ts";
import { stat } from "../files.ts";
import { type Right, RIGHTS } from "../program.ts";
import { VERSION } from "../version.ts";
import { COMMANDS } from "./commands.ts";
import { commandHelp, groupHelp, wordsAfter } from "./help.ts";
import { parseCall } from "./parse.ts";
import { report } from "./report.ts";
import { route } from "./route.ts";
import { yellow } from "./style.ts";
import { nearest } from "./suggest.ts";
import { processTerminal, type Terminal } from "./terminal.ts";

/** Runs the command line of this process, and gives its exit code. */
export async function main(): Promise<number> {
  const env = Deno.env.toObject();
  // Each look for a file that is absent throws, and taking down the stack is most of its cost.
  if (!env.WAYMARK_DEBUG) Error.stackTraceLimit = 0;
  const terminal = processTerminal(env);
  try {
    await run(Deno.args, env, terminal);
    return 0;
  } catch (error) {
    return report(error, terminal, env);
  }
}

async function run(line: readonly string[], env: Env, terminal: Terminal): Promise<void> {
  const { name, folders, words } = route(line);
  for (const folder of folders) Deno.chdir(folder);
  const cwd = Deno.cwd();
  const entry = COMMANDS.find((entry) => entry.name === name);
  if (!entry) return answerForGroup(name, words, terminal);

  const wantsHelp = asksForHelp(words);
  const needs = wantsHelp ? [] : entry.needs;
  if (needs.includes("net")) {
    trustSystemAuthorities(env);
    // Set for some other program, this would make Deno listen there in place of loopback.
    Deno.env.delete("DENO_SERVE_ADDRESS");
  }
  // Loading code takes the right to read, so that one goes last.
  keepOnly([...needs, "read"]);
  const { default: command } = await entry.load();
  if (wantsHelp) return terminal.print(commandHelp(entry, command));
  const parsed = parseCall(entry, command, words);
  keepOnly(needs);

  const context: Context = {
    cwd,
    env: entry.needs.includes("env") ? env : {},
    now: () => new Date(),
    warn: (message) => terminal.note(`${yellow("warning:")} ${message}`),
  };
  await command.run({ ...parsed, context, terminal });
}

/** Git trusts them, such as a company's own. Deno must be told to, and fails if their store is gone. */
function trustSystemAuthorities(env: Env): void {
  const named = [env.SSL_CERT_FILE, env.SSL_CERT_DIR];
  if (env.DENO_TLS_CA_STORE || named.some((path) => path && !stat(path))) return;
  Deno.env.set("DENO_TLS_CA_STORE", "mozilla,system");
}

/** With `--no-prompt`, a right that is revoked cannot be had again. */
function keepOnly(needs: readonly Right[]): void {
  for (const name of RIGHTS) if (!needs.includes(name)) Deno.permissions.revokeSync({ name });
}

function asksForHelp(words: readonly string[]): boolean {
  const flags = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
  return flags.includes("--help") || flags.includes("-h");
}

function answerForGroup(group: string, [word]: readonly string[], terminal: Terminal): void {
  keepOnly([]);
  if (word === "--version") return terminal.print(`waymark ${VERSION}`);
  if (word === undefined || asksForHelp([word])) return terminal.print(groupHelp(group));

  const program = `waymark ${group}`.trim();
  const near = nearest(word, [...wordsAfter(group).keys()]);
  const elsewhere = COMMANDS.find(({ name }) => name.endsWith(` ${word}`));
  const meant = near ? `${program} ${near}` : elsewhere && `waymark ${elsewhere.name}`;
  throw misuse(
    `${program} has no command ${JSON.stringify(word)}`,
    meant ? `did you mean \`${meant}\`?` : `run \`${program} --help\` to list the commands`,
  );
}
