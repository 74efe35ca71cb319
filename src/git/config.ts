import type { Env } from "../context.ts";
import { failure } from "../errors.ts";
import { expandHome } from "../home.ts";
import { canonicalKey, type Setting } from "./config/parse.ts";

/** Git's settings, as they were when they were read. A later setting overrides an earlier one. */
export interface Config {
  readonly settings: readonly Setting[];
  get(key: string): string | undefined;
  all(key: string): string[];
  boolean(key: string): boolean | undefined;
  /** A value that is a path, with `~/` expanded. */
  path(key: string): string | undefined;
  /** The subsections of a section, such as the names of the remotes. */
  subsections(section: string): string[];
}

export function configOf(settings: readonly Setting[], env: Env): Config {
  const values = Map.groupBy(settings, ({ key }) => key);
  const named = (key: string): Setting[] => values.get(canonicalKey(key)) ?? [];
  const all = (key: string): string[] => named(key).map(({ value }) => value ?? "");
  return {
    settings,
    all,
    get: (key) => all(key).at(-1),
    path: (key) => all(key).map((path) => expandHome(path, env)).at(-1),
    boolean: (key) => named(key).slice(-1).map(booleanOf).at(0),
    subsections: (section) => {
      const within = [...values.keys()].filter((key) => key.startsWith(`${section}.`));
      return [...new Set(within.map((key) => key.split(".").slice(1, -1).join(".")))]
        .filter(Boolean);
    },
  };
}

export function booleanOf({ key, value }: Setting): boolean {
  if (value === null || /^(true|yes|on)$/i.test(value)) return true;
  if (/^(false|no|off|)$/i.test(value)) return false;
  if (/^[-+]?\d+[kmg]?$/i.test(value)) return parseInt(value) !== 0;
  throw failure(`git's ${key} is ${JSON.stringify(value)}`, "set it to true or false");
}
