import type { Env } from "../../context.ts";
import { listFolder, remove, writeAtomically } from "../../files.ts";
import type { Repository } from "../../git/repository.ts";

/** An object folder that git fetches into, so that nothing enters the repository unjudged. */
export class Incoming implements Disposable {
  /** Makes git write there, while it still reads the repository's own objects. */
  readonly env: Env;
  readonly #folder: string;

  constructor({ database }: Repository) {
    // `git gc` clears away an old folder of this name, should the process be killed.
    this.#folder = `${database.folder}/tmp_objdir-incoming-${crypto.randomUUID()}`;
    this.env = { GIT_OBJECT_DIRECTORY: this.#folder };
    Deno.mkdirSync(`${this.#folder}/pack`, { recursive: true });
    writeAtomically(`${this.#folder}/info/alternates`, "..\n", { durable: false });
  }

  /** The paths of the packs that have arrived. */
  packs(): string[] {
    return listFolder(`${this.#folder}/pack`)
      .filter(({ name }) => name.endsWith(".pack"))
      .map(({ name }) => `${this.#folder}/pack/${name}`);
  }

  [Symbol.dispose](): void {
    remove(this.#folder);
  }
}
