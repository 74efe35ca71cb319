import { parseDuration } from "../duration.ts";
import { misuse } from "../errors.ts";

/** A flag whose value reaches the command as a `T`. */
export interface Flag<T> {
  readonly brief: string;
  /** How help shows the value. A flag with none is a switch. */
  readonly placeholder?: string;
  readonly letter?: string;
  readonly required?: boolean;
  readonly repeatable?: boolean;
  /** Makes the value from what was typed: one word each time that the flag was given. */
  read(words: readonly string[]): T;
}

export type Flags = Readonly<Record<string, Flag<unknown>>>;

export type Values<F extends Flags> = { readonly [Name in keyof F]: ReturnType<F[Name]["read"]> };

/** A switch: true if given. */
export function toggle(brief: string): Flag<boolean> {
  return { brief, read: (words) => words.length > 0 };
}

/** A flag with one value, which `parse` reads or refuses by throwing. */
export function parsed<T>(
  placeholder: string,
  brief: string,
  parse: (word: string) => T,
): Flag<T | undefined> {
  return { placeholder, brief, read: (words) => words.map(parse).at(0) };
}

export function text(placeholder: string, brief: string): Flag<string | undefined> {
  return parsed(placeholder, brief, String);
}

/** A whole number, zero or more. */
export function count(brief: string): Flag<number | undefined> {
  return parsed("N", brief, (word) => {
    if (/^\d{1,15}$/.test(word)) return Number(word);
    throw misuse(`${JSON.stringify(word)} is not a whole number`);
  });
}

/** A span of time, in seconds. */
export function duration(brief: string): Flag<number | undefined> {
  return parsed("DURATION", brief, parseDuration);
}

/** One of a few words, in any letter case. */
export function choice<const T extends string>(
  values: readonly T[],
  brief: string,
): Flag<T | undefined> {
  return parsed(values.join("|"), brief, (word) => {
    const value = values.find((value) => value.toLowerCase() === word.toLowerCase());
    if (value !== undefined) return value;
    throw misuse(`${JSON.stringify(word)} is not one of ${values.join(", ")}`);
  });
}

/** A flag that may be given many times. */
export function repeated<T>(flag: Flag<T | undefined>): Flag<T[]> {
  return { ...flag, repeatable: true, read: (words) => words.map((word) => flag.read([word])!) };
}

/** As `repeated`, and each value may be several with commas between them. */
export function list<T>(flag: Flag<T | undefined>): Flag<T[]> {
  const each = repeated(flag);
  function split(word: string): string[] {
    const items = word.split(",").map((item) => item.trim()).filter(Boolean);
    // An unset shell variable must not pass for a flag that was left out.
    if (items.length === 0) throw misuse("it is empty", "give a value, or leave the flag out");
    return items;
  }
  return { ...each, read: (words) => each.read(words.flatMap(split)) };
}

export function required<T>(flag: Flag<T | undefined>): Flag<T> {
  return { ...flag, required: true, read: (words) => flag.read(words)! };
}

/** A flag that reads as `word` when it is not given. */
export function withDefault<T>(flag: Flag<T | undefined>, word: string): Flag<T> {
  return {
    ...flag,
    brief: `${flag.brief} (default: ${word})`,
    read: (words) => flag.read(words.length > 0 ? words : [word])!,
  };
}

/** A flag that also answers to one letter, as `-d`. */
export function withLetter<T>(letter: string, flag: Flag<T>): Flag<T> {
  return { ...flag, letter };
}

export const json: Flag<boolean> = toggle("Print JSON");
