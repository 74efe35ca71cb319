import type { Context } from "../context.ts";
import { failure } from "../errors.ts";
import { FileRefs } from "../git/refs/files.ts";
import { openRepository } from "../git/repository.ts";
import { type Hub, openHub } from "../hub/hub.ts";
import { MAX_OPEN_REPOSITORIES } from "./limits.ts";
import { Metrics } from "./metrics.ts";
import { locate, type Located } from "./names.ts";

/** A served repository, open until this is disposed of. */
export interface Site extends Disposable {
  readonly name: string;
  readonly hub: Hub;
  readonly metrics: Metrics;
}

interface Opened {
  readonly identity: string;
  readonly hub: Hub;
  /** The requests that use it, and one for its place in the pool. */
  holders: number;
}

/** The repositories under a root. The most used stay open, with their packs and folds. */
export class Sites implements Disposable {
  /** The least recently used comes first. */
  readonly #pool = new Map<string, Opened>();
  readonly #metrics = new Map<string, Metrics>();

  constructor(private readonly root: string, private readonly context: Context) {}

  /** The repository that a URL's first segment names, if there is one. */
  open(asked: string): Site | undefined {
    const located = locate(this.root, asked);
    if (located === undefined) return undefined;
    const { name } = located;
    const opened = this.#opened(located);
    const metrics = this.#metrics.get(name) ?? new Metrics();
    this.#metrics.set(name, metrics);
    opened.holders += 1;
    return { name, hub: opened.hub, metrics, [Symbol.dispose]: () => release(opened) };
  }

  [Symbol.dispose](): void {
    for (const name of this.#pool.keys()) this.#evict(name);
  }

  #opened({ name, gitDir, identity }: Located): Opened {
    if (this.#pool.get(name)?.identity !== identity) this.#evict(name);
    const opened = this.#pool.get(name) ??
      { identity, hub: openServed(gitDir, this.context), holders: 1 };
    this.#pool.delete(name);
    this.#pool.set(name, opened);
    if (this.#pool.size > MAX_OPEN_REPOSITORIES) this.#evict(this.#pool.keys().next().value!);
    return opened;
  }

  #evict(name: string): void {
    const opened = this.#pool.get(name);
    this.#pool.delete(name);
    if (opened) release(opened);
  }
}

function openServed(gitDir: string, context: Context): Hub {
  const repo = openRepository(gitDir);
  if (repo.refs instanceof FileRefs) return openHub(repo, context);
  throw failure(
    "this repository keeps its refs in reftable, which only git can read, and the server runs no git",
    "convert it with `git refs migrate --ref-format=files`",
  );
}

function release(opened: Opened): void {
  opened.holders -= 1;
  if (opened.holders > 0) return;
  opened.hub[Symbol.dispose]();
  opened.hub.repo[Symbol.dispose]();
}
