import globToRegExp from "glob-to-regexp";
import { dirname, resolve } from "pathe";
import { decode } from "../../bytes.ts";
import type { Env } from "../../context.ts";
import { failure } from "../../errors.ts";
import { ifPresent, readText } from "../../files.ts";
import { expandHome, homeOf } from "../../home.ts";
import { booleanOf } from "../config.ts";
import { canonicalKey, parseConfig, type Setting } from "./parse.ts";

const MAX_INCLUDE_DEPTH = 10;

/** What an `includeIf` may ask about. */
export interface Surroundings {
  readonly env: Env;
  readonly gitDir?: string;
  readonly branch?: () => string | undefined;
  readonly remoteUrls?: readonly string[];
}

/** A config file's own settings, less those that it includes. */
export interface ConfigFile {
  readonly path: string;
  readonly settings: readonly Setting[];
}

/** A file that is absent has no settings. */
export function readConfigFile(path: string, text: string = readText(path) ?? ""): ConfigFile {
  return { path, settings: parseConfig(text, path).flatMap(({ setting }) => setting ?? []) };
}

/** The settings of the system and the user, then of `files`, then of the environment. */
export function loadSettings(files: readonly ConfigFile[], around: Surroundings): Setting[] {
  const all = [...userFiles(around.env), ...files];
  const load = (within: Surroundings): Setting[] => [
    ...all.flatMap((file) => withIncludes(file, within, 0)),
    ...environmentSettings(around.env),
  ];
  const settings = load(around);
  if (!settings.some(({ key }) => key.startsWith("includeif.hasconfig:"))) return settings;
  const remoteUrls = settings.filter(({ key }) => /^remote\..+\.url$/.test(key));
  return load({ ...around, remoteUrls: remoteUrls.map(({ value }) => value ?? "") });
}

/** An empty environment, as a server has, reads no file outside the repository. */
function userFiles(env: Env): ConfigFile[] {
  if (env.PATH === undefined && homeOf(env) === undefined) return [];
  const home = homeOf(env);
  const configHome = env.XDG_CONFIG_HOME || (home && `${home}/.config`);
  const noSystem = booleanOf({ key: "GIT_CONFIG_NOSYSTEM", value: env.GIT_CONFIG_NOSYSTEM ?? "" });
  const global = env.GIT_CONFIG_GLOBAL === undefined
    ? [configHome && `${configHome}/git/config`, home && `${home}/.gitconfig`]
    : [env.GIT_CONFIG_GLOBAL];
  return [noSystem ? undefined : env.GIT_CONFIG_SYSTEM ?? "/etc/gitconfig", ...global]
    .filter((path): path is string => Boolean(path) && path !== "/dev/null" && path !== "NUL")
    .map((path) => readConfigFile(path, textIfReadable(path)));
}

/** Git passes over a global file that it may not read, as happens under `sudo` and in containers. */
function textIfReadable(path: string): string {
  try {
    return decode(Deno.readFileSync(path));
  } catch {
    return "";
  }
}

function withIncludes(
  { path, settings }: ConfigFile,
  around: Surroundings,
  depth: number,
): Setting[] {
  if (depth > MAX_INCLUDE_DEPTH) {
    throw failure(`${path} is included more than ${MAX_INCLUDE_DEPTH} deep`, "look for a loop");
  }
  return settings.flatMap((setting) => {
    const include = /^(?:include|includeif\.(.+))\.path$/.exec(setting.key);
    if (!include || !setting.value || (include[1] && !holds(include[1], path, around))) {
      return setting;
    }
    const included = resolve(dirname(path), expandHome(setting.value, around.env));
    return [setting, ...withIncludes(readConfigFile(included), around, depth + 1)];
  });
}

function holds(condition: string, file: string, around: Surroundings): boolean {
  const [, kind, written] =
    /^(gitdir|gitdir\/i|onbranch|hasconfig:remote\.\*\.url):(.+)$/.exec(condition) ?? [];
  if (!kind) return false;
  let pattern = written.endsWith("/") ? `${written}**` : written;
  let subjects = kind === "onbranch" ? [around.branch?.()] : around.remoteUrls ?? [];
  if (kind.startsWith("gitdir")) {
    pattern = expandHome(pattern, around.env).replace(/^\.\//, () => `${dirname(file)}/`);
    if (!/^(\/|[a-z]:)/i.test(pattern)) pattern = `**/${pattern}`;
    const { gitDir } = around;
    subjects = [gitDir, gitDir && ifPresent(() => Deno.realPathSync(gitDir))];
  }
  const flags = kind === "gitdir/i" ? "i" : "";
  const glob = globToRegExp(pattern, { extended: true, globstar: true, flags });
  return subjects.some((subject) => subject && glob.test(subject));
}

/** `GIT_CONFIG_COUNT` with its pairs, then `git -c`, which hooks get as `'key'='value'` words. */
function environmentSettings(env: Env): Setting[] {
  const counted = Array.from({ length: Number(env.GIT_CONFIG_COUNT) || 0 }, (_, index) => ({
    key: canonicalKey(env[`GIT_CONFIG_KEY_${index}`] ?? ""),
    value: env[`GIT_CONFIG_VALUE_${index}`] ?? "",
  }));
  const unquote = (word: string): string => word.replace(/'([^']*)'|\\(.)/gs, "$1$2");
  const words = (env.GIT_CONFIG_PARAMETERS ?? "")
    .matchAll(/((?:'[^']*'|\\.)+)(?:=((?:'[^']*'|\\.)*))?/gs);
  const passed = words.map(([, key, value]) => (
    { key: canonicalKey(unquote(key)), value: value ? unquote(value) : null }
  ));
  return [...counted, ...passed];
}
