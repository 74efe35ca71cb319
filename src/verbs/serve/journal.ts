import type * as z from "zod/mini";
import { listFolder, remove, writeAtomically } from "../../files.ts";
import { formatJson, readIfWhole } from "../../json.ts";

/** The latest entries, one private file each, named by its UUIDv7 so that they sort by age. */
export class Journal<Entry extends { readonly id: string }> {
  constructor(
    private readonly folder: string,
    private readonly schema: z.ZodMiniType<Entry>,
    private readonly kept: number,
  ) {}

  /** Adds or replaces an entry, and drops the oldest others past the bound. */
  put(entry: Entry): void {
    const name = `${entry.id}.json`;
    const text = formatJson({ version: 1, ...entry });
    writeAtomically(`${this.folder}/${name}`, text, { mode: 0o600, durable: false });
    const others = this.#names().filter((other) => other !== name);
    for (const old of others.slice(this.kept - 1)) remove(`${this.folder}/${old}`);
  }

  /** Newest first. Entries are not synced to disk, so one that a power cut tore is passed over. */
  list(): Entry[] {
    return this.#names().filter((name) => name.endsWith(".json"))
      .flatMap((name) => readIfWhole(this.schema, `${this.folder}/${name}`) ?? []);
  }

  #names(): string[] {
    return listFolder(this.folder).map(({ name }) => name).sort().reverse();
  }
}
