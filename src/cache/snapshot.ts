import { isSystemError } from "../errors.ts";
import { overwrite, readText } from "../files.ts";
import { VERSION } from "../version.ts";
import { DamagedIndex, seal, unseal } from "./seal.ts";

/**
 * One value of the index in a file of its own, for an answer that every command needs: reading it
 * costs less than loading SQLite. It is as disposable as the rest.
 */
export interface Snapshot {
  readonly path: string;
  readonly key: string;
}

/**
 * Where the index keeps the value of this name. `sources` are all that the value was derived from,
 * and a number for its form.
 */
export function snapshotAt(
  repo: { readonly commonDir: string },
  name: string,
  sources: readonly (string | number)[],
): Snapshot {
  return { path: `${repo.commonDir}/waymark/index.${name}`, key: [VERSION, ...sources].join(" ") };
}

/** The value that was stored under this very key; undefined for any other, or a damaged file. */
export function readSnapshot<T>({ path, key }: Snapshot): T | undefined {
  try {
    const text = readText(path);
    const stored = text === undefined ? undefined : unseal<{ key: string; value: T }>(text);
    return stored?.key === key ? stored.value : undefined;
  } catch (error) {
    if (error instanceof DamagedIndex || isFileError(error)) return undefined;
    throw error;
  }
}

/** Stores the value, if the file can be written. */
export function writeSnapshot({ path, key }: Snapshot, value: unknown): void {
  try {
    overwrite(path, seal({ key, value }));
  } catch (error) {
    if (!isFileError(error)) throw error;
  }
}

function isFileError(error: unknown): boolean {
  return error instanceof Deno.errors.NotCapable || isSystemError(error);
}
