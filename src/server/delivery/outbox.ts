import { v7 as uuidv7 } from "uuid";
import * as z from "zod/mini";
import { listFolder, readText, remove, syncFolder, writeAtomically } from "../../files.ts";
import type { RefUpdate } from "../../git/refs/store.ts";
import { formatJson, parseJson } from "../../json.ts";
import { outboxFolder, type Place, readSubscribers } from "../../verbs/serve/webhooks.ts";

const letter = z.object({
  version: z.literal(1),
  /** The exact text to sign and send. */
  body: z.string(),
  queuedAt: z.string(),
  attempts: z.number(),
});

/** A push that one webhook has yet to hear of. */
export type Letter = z.infer<typeof letter>;

/** Puts a push in each webhook's outbox, on disk. Says whether there was any. */
export function queuePush(repo: Place, updates: readonly RefUpdate[], now: Date): boolean {
  const subscribers = readSubscribers(repo);
  if (subscribers.length === 0) return false;
  const refs = updates.map(({ name, from, to }) => ({ ref: name, before: from, after: to }));
  const body = JSON.stringify({ event: "push", refs });
  const delivery = uuidv7();
  for (const { id } of subscribers) {
    const outbox = new Outbox(repo, id);
    outbox.put(delivery, { version: 1, body, queuedAt: now.toISOString(), attempts: 0 });
    syncFolder(outbox.folder);
  }
  return true;
}

/** One webhook's letters, a file each, named by the id of the delivery. */
export class Outbox {
  readonly folder: string;

  constructor(repo: Place, webhook: string) {
    this.folder = outboxFolder(repo, webhook);
  }

  /** Oldest first. */
  ids(): string[] {
    return listFolder(this.folder).flatMap(({ name }) => /^(.+)\.json$/.exec(name)?.[1] ?? [])
      .sort();
  }

  /** A letter that will not parse is an error once, and is then set aside to block no other. */
  get(id: string): Letter | undefined {
    const path = `${this.folder}/${id}.json`;
    const text = readText(path);
    try {
      return text === undefined ? undefined : parseJson(letter, text, path);
    } catch (error) {
      Deno.renameSync(path, `${path}.damaged`);
      throw error;
    }
  }

  put(id: string, value: Letter): void {
    writeAtomically(`${this.folder}/${id}.json`, formatJson(value), { mode: 0o600 });
  }

  delete(id: string): void {
    remove(`${this.folder}/${id}.json`);
  }
}
