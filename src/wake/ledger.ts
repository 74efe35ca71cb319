import * as z from "zod/mini";
import { messageOf } from "../errors.ts";
import { readText, stat, writeAtomically } from "../files.ts";
import type { Oid } from "../git/hash.ts";
import type { Repository } from "../git/repository.ts";
import { formatJson, parseJson } from "../json.ts";
import { wakeFolder } from "../verbs/serve/wake_runs.ts";

const bookmarkFile = z.record(z.string(), z.string());

const progress = z.object({
  /** The bookmark that `done` counts from. If the operator moves that, `done` is void. */
  from: z.nullable(z.string()),
  /** The jobs past the bookmark that succeeded, so that another's failure does not repeat them. */
  done: z.array(z.string()),
  /** Records behind the bookmark that the fold may yet accept, once their grant arrives. */
  waiting: z.array(z.string()),
  /** When the task's lease runs out. */
  lease: z.nullable(z.string()),
});

const progressFile = z.object({ version: z.literal(1), refs: z.record(z.string(), progress) });

/** What a bookmark alone cannot say about a log. */
export type Progress = Readonly<z.infer<typeof progress>>;

/** How far wake has come in each log: `wake.cursor.json`, and a file of what is part done. */
export class Ledger {
  readonly #bookmarkPath: string;
  readonly #progressPath: string;
  #bookmarks = new Map<string, Oid>();
  #progress: Map<string, Progress>;
  /** Tells the bookmark file as last read or written from any other. */
  #stamp: string | undefined;
  #changed = false;

  constructor(repo: Repository, private readonly warn: (message: string) => void) {
    this.#bookmarkPath = `${repo.commonDir}/wake.cursor.json`;
    this.#progressPath = `${wakeFolder(repo)}/progress.json`;
    const stored = this.#read(progressFile, this.#progressPath);
    this.#progress = new Map(Object.entries(stored?.refs ?? {}));
    this.takeEdits();
  }

  /** Reads the bookmarks if someone else has written them, and says whether they had. */
  takeEdits(): boolean {
    const stamp = this.#currentStamp();
    if (stamp === this.#stamp) return false;
    const stored = this.#read(bookmarkFile, this.#bookmarkPath);
    this.#stamp = stamp;
    this.#bookmarks = new Map(Object.entries(stored ?? {}));
    return true;
  }

  /** The commit last handled in a log. */
  bookmark(ref: string): Oid | null {
    return this.#bookmarks.get(ref) ?? null;
  }

  progress(ref: string): Progress {
    const from = this.bookmark(ref);
    const stored = this.#progress.get(ref) ?? { from, done: [], waiting: [], lease: null };
    return stored.from === from ? stored : { ...stored, from, done: [] };
  }

  /** Whether a log may have something due by that time, even if it does not move. */
  isUnfinished(ref: string, byMs: number): boolean {
    const { done = [], waiting = [], lease = null } = this.#progress.get(ref) ?? {};
    return done.length + waiting.length > 0 || (lease !== null && Date.parse(lease) <= byMs);
  }

  markDone(ref: string, job: string): void {
    const before = this.progress(ref);
    this.#progress.set(ref, { ...before, done: [...before.done, job] });
    this.#changed = true;
  }

  /** Moves a log's bookmark, once every job up to `tip` has succeeded. */
  settle(ref: string, tip: Oid, { waiting, lease }: Pick<Progress, "waiting" | "lease">): void {
    const next = { from: tip, done: [], waiting, lease };
    if (JSON.stringify(next) === JSON.stringify(this.progress(ref))) return;
    this.#bookmarks.set(ref, tip);
    if (waiting.length === 0 && lease === null) this.#progress.delete(ref);
    else this.#progress.set(ref, next);
    this.#changed = true;
  }

  /** The bookmarks go last, so that a crash in between repeats work and never skips it. */
  save(): void {
    if (!this.#changed) return;
    const refs = Object.fromEntries(this.#progress);
    writeAtomically(this.#progressPath, formatJson({ version: 1, refs }));
    writeAtomically(this.#bookmarkPath, formatJson(Object.fromEntries(this.#bookmarks)));
    this.#stamp = this.#currentStamp();
    this.#changed = false;
  }

  #currentStamp(): string {
    const info = stat(this.#bookmarkPath);
    return `${info?.ino} ${info?.size} ${info?.mtime?.getTime()}`;
  }

  #read<T>(schema: z.ZodMiniType<T>, path: string): T | undefined {
    const text = readText(path);
    try {
      return text === undefined ? undefined : parseJson(schema, text, path);
    } catch (error) {
      this.warn(`${messageOf(error)}; what it covered is woken again`);
      return undefined;
    }
  }
}
