// Which of an agent's settings files get our hooks and MCP server, and writing them.
import { dirname, join, relative } from "pathe";
import { encodeExactly, readExactly } from "../../exact_text.ts";
import { listFolder, readText, realPath, remove, stat, writeAtomically } from "../../files.ts";
import type { Repository } from "../../git/repository.ts";
import { git } from "../../git/stock.ts";
import type { Agent } from "../../harness/adapter.ts";
import type { Fields } from "../../harness/fields.ts";
import { withoutBlock } from "../../point/hooks/marked.ts";
import { selfCommand } from "../../program.ts";
import type { WiredFile } from "../config.ts";
import { WIRING } from "../wiring.ts";
import {
  parseSettings,
  withHooks,
  withoutHooks,
  withoutServer,
  withServer,
} from "./json_settings.ts";
import { LAUNCHER } from "./launcher.ts";
import { parseToml, withTomlServer } from "./toml_settings.ts";

/** A repository with a work tree. */
export type Checkout = Repository & { readonly workTree: string };

export function isCheckout(repo: Repository): repo is Checkout {
  return repo.workTree !== null;
}

export interface Reach {
  /** Write the files that a team commits. */
  readonly shared?: boolean;
  /** Leave the user's own settings alone, at the cost of agents started in subfolders. */
  readonly cloneOnly?: boolean;
}

/** The files to write for an agent. A tracked file is among them only if `shared`. */
export function filesFor(repo: Checkout, agent: Agent, { shared, cloneOnly }: Reach): WiredFile[] {
  const wiring = WIRING[agent];
  const file = (holds: WiredFile["holds"], scope: WiredFile["scope"], path: string): WiredFile => (
    { agent, holds, scope, path, existed: stat(path) !== undefined }
  );
  const inClone = (holds: WiredFile["holds"], name: string): WiredFile[] => {
    const path = join(repo.workTree, name);
    if (shared) return [file(holds, "shared", path)];
    if (isPrivate(repo, path)) return [file(holds, "clone", path)];
    const ours = holds === "hooks" ? LAUNCHER : '"waymark"';
    return readText(path)?.includes(ours) ? [file(holds, "team", path)] : [];
  };
  const hooks = inClone("hooks", shared ? wiring.sharedHooks : wiring.cloneHooks);
  // Claude Code and Gemini run a command once, however many of their files give it.
  if (!cloneOnly && (hooks.length === 0 || !wiring.loadsInSubfolders)) {
    hooks.push(file("hooks", "user", join(wiring.home(repo.env), wiring.userHooks)));
  }
  return [...hooks, ...inClone("mcp", wiring.mcp)];
}

/** Whether a path, with its links followed, is in the work tree and untracked. */
export function isPrivate(repo: Checkout, path: string): boolean {
  const inside = relative(realPath(repo.workTree), realPath(path));
  return !inside.startsWith("../") &&
    git(repo, ["ls-files", "--", `:(literal)${inside}`]) === "";
}

/** What each file's text would be with its part in it. Throws, with nothing written, on a bad file. */
export function wiredTexts(repo: Repository, files: readonly WiredFile[]): Map<string, string> {
  const texts = new Map<string, string>();
  for (const { agent, holds, scope, path } of files.filter(({ scope }) => scope !== "team")) {
    const text = texts.get(path) ?? readExactly(path) ?? "";
    const server = [...scope === "shared" ? ["waymark"] : selfCommand(repo.env), "mcp"];
    const addServer = path.endsWith(".toml") ? withTomlServer : withServer;
    texts.set(
      path,
      holds === "hooks" ? withHooks(text, path, agent) : addServer(text, path, server),
    );
  }
  return texts;
}

/** The settings in one of an agent's files; none if it is absent. */
export function settingsAt(path: string): Fields {
  return (path.endsWith(".toml") ? parseToml : parseSettings)(readText(path) ?? "", path);
}

/** Writes through a link, as dotfiles often are, and keeps the file as private as it was. */
export function writeSettings(path: string, text: string): void {
  if (text === readExactly(path)) return;
  writeAtomically(realPath(path), encodeExactly(text), { mode: stat(path)?.mode ?? undefined });
}

/** Takes our part out of a file, and removes a file that we made and nobody added to. */
export function unwire({ holds, scope, path, existed }: WiredFile): void {
  const text = readExactly(path);
  if (text === undefined) return;
  const without = holds === "hooks" ? withoutHooks : withoutServer;
  const rest = path.endsWith(".toml") ? withoutBlock(text) : without(text, path);
  if (rest === text) return;
  const isEmpty = /^\s*(\{\s*\}\s*)?$/.test(rest);
  if (existed || !isEmpty) return writeSettings(path, rest);
  remove(path);
  if (scope !== "user" && listFolder(dirname(path)).length === 0) remove(dirname(path));
}
