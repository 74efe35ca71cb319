import { COMMANDS } from "./commands.ts";

export interface Route {
  /** The longest run of leading words that names a command or a group. */
  readonly name: string;
  /** Each `-C DIR`, in order. */
  readonly folders: readonly string[];
  readonly words: readonly string[];
}

/** Splits a command line into the command's name and the words that are its own. */
export function route(line: readonly string[]): Route {
  const words = line[0] === "help" ? [...line.slice(1), "--help"] : [...line];
  const folders: string[] = [];
  let name = "";
  while (words.length > 0) {
    const longer = `${name} ${words[0]}`.trim();
    if (words[0] === "-C" && words.length > 1) folders.push(words.splice(0, 2)[1] || ".");
    else if (COMMANDS.some((entry) => `${entry.name} `.startsWith(`${longer} `))) {
      name = longer;
      words.shift();
    } else break;
  }
  return { name, folders, words };
}
