// Edits to an agent's JSON settings that leave the rest of the text, comments included, as it is.
import {
  findNodeAtLocation,
  parse,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { failure } from "../../errors.ts";
import type { Agent } from "../../harness/adapter.ts";
import { type Fields, fieldsOf, isFields, textOf } from "../../harness/fields.ts";
import { WIRING } from "../wiring.ts";
import { withoutValue, withValue } from "./json_edit.ts";
import { hookCommand, LAUNCHER } from "./launcher.ts";

const SERVER = ["mcpServers", "waymark"];

/** The settings in a file's text. An empty file has none. */
export function parseSettings(text: string, path: string): Fields {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const hint = "correct it, then run this again";
  if (errors.length > 0) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    const problem = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&").toLowerCase();
    throw failure(`${path} is not valid JSON: ${problem} on line ${line}`, hint);
  }
  if (value === undefined) return {};
  const { hooks = {}, mcpServers = {} } = fieldsOf(value);
  if (!isFields(value) || !isFields(hooks) || !isFields(mcpServers)) {
    throw failure(`${path} must be an object, and so must its "hooks" and "mcpServers"`, hint);
  }
  const repeated = repeatedKey(text);
  if (repeated !== undefined) {
    throw failure(`${path} gives ${JSON.stringify(repeated)} twice`, hint);
  }
  return value;
}

/** Our handler under one event: its group's index, then its own. */
interface FoundHook {
  readonly event: string;
  readonly group: number;
  readonly handler: number;
  readonly command: string;
  readonly isAlone: boolean;
}

export function findHooks(settings: Fields): FoundHook[] {
  return Object.entries(fieldsOf(settings.hooks)).flatMap(([event, groups]) =>
    arrayOf(groups).flatMap((entry, group) => {
      const commands = arrayOf(fieldsOf(entry).hooks).map((hook) => textOf(fieldsOf(hook).command));
      const handler = commands.findIndex((command) => command.includes(LAUNCHER));
      const isAlone = commands.length === 1;
      return handler < 0 ? [] : [{ event, group, handler, command: commands[handler], isAlone }];
    })
  );
}

/** Whether the settings call this version's hook for each of the agent's events. */
export function hasHooks(settings: Fields, agent: Agent): boolean {
  const current = findHooks(settings).filter(({ command }) => command === hookCommand(agent));
  return Object.keys(WIRING[agent].events).every((name) => current.some((at) => at.event === name));
}

/** Ours go last, as Codex remembers the user's approvals by position. */
export function withHooks(text: string, path: string, agent: Agent): string {
  if (hasHooks(parseSettings(text, path), agent)) return text;
  let edited = orEmpty(withoutHooks(text, path));
  for (const [event, { matcher, timeout }] of Object.entries(WIRING[agent].events)) {
    const group = { matcher, hooks: [{ type: "command", command: hookCommand(agent), timeout }] };
    const groups = fieldsOf(parseSettings(edited, path).hooks)[event];
    if (groups !== undefined && !Array.isArray(groups)) {
      throw failure(`hooks.${event} in ${path} is not a list`, "correct it, then run this again");
    }
    edited = withValue(edited, ["hooks", event, -1], group);
  }
  return edited;
}

export function withoutHooks(text: string, path: string): string {
  while (true) {
    const [found] = findHooks(parseSettings(text, path));
    if (!found) return text;
    const { event, group, handler, isAlone } = found;
    text = withoutValue(text, ["hooks", event, group, ...isAlone ? [] : ["hooks", handler]]);
  }
}

export function withServer(text: string, path: string, [command, ...args]: string[]): string {
  const server = fieldsOf(fieldsOf(parseSettings(text, path).mcpServers).waymark);
  const wanted = { ...server, command, args };
  const isThere = JSON.stringify(server) === JSON.stringify(wanted);
  return isThere ? text : withValue(withoutServer(orEmpty(text), path), SERVER, wanted);
}

export function withoutServer(text: string, path: string): string {
  const isThere = "waymark" in fieldsOf(parseSettings(text, path).mcpServers);
  return isThere ? withoutValue(text, SERVER) : text;
}

function arrayOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function orEmpty(text: string): string {
  return parseTree(text) ? text : `${text}{}\n`;
}

/** The agent would read the last of them, and an edit would go to the first. */
function repeatedKey(text: string): string | undefined {
  const levels = [[], ["hooks"], ["mcpServers"]].map((path) =>
    findNodeAtLocation(parseTree(text)!, path)?.children?.map((entry) => entry.children?.[0].value)
  );
  return levels.flatMap((keys = []) => keys.filter((key, n) => keys.indexOf(key) < n))[0];
}
