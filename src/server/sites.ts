import { LRUCache } from "lru-cache";
import type { Context } from "../context.ts";
import { failure } from "../errors.ts";
import { FileRefs } from "../git/refs/files.ts";
import { openRepository } from "../git/repository.ts";
import { type Hub, openHub } from "../hub/hub.ts";
import { type Workspace, workspaceOf } from "../verbs/workspace.ts";
import { MAX_OPEN_REPOSITORIES } from "./limits.ts";
import { Metrics } from "./metrics.ts";
import { locate } from "./names.ts";

/** A served repository, open until this is disposed of. */
export interface Site extends Workspace {
  /** Without `.git`. */
  readonly name: string;
  readonly metrics: Metrics;
}

interface Opened {
  readonly identity: string;
  readonly workspace: Workspace;
  /** The requests that use it, and one for its place in the pool. */
  holders: number;
}

/** The repositories under a root. The most used stay open, with their packs and folds. */
export class Sites implements Disposable {
  readonly #pool = new LRUCache<string, Opened>({ max: MAX_OPEN_REPOSITORIES, dispose: release });
  readonly #metrics = new Map<string, Metrics>();

  constructor(private readonly root: string, private readonly context: Context) {}

  /** The repository that a URL's first segment names, if there is one. */
  open(asked: string): Site | undefined {
    const located = locate(this.root, asked);
    if (located === undefined) return undefined;
    const { name, gitDir, identity } = located;
    let opened = this.#pool.get(name);
    if (opened?.identity !== identity) {
      opened = { identity, workspace: workspaceOf(openServed(gitDir, this.context)), holders: 1 };
      this.#pool.set(name, opened);
    }
    const metrics = this.#metrics.getOrInsertComputed(name, () => new Metrics());
    opened.holders += 1;
    return { ...opened.workspace, name, metrics, [Symbol.dispose]: () => release(opened) };
  }

  [Symbol.dispose](): void {
    this.#pool.clear();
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
  opened.workspace.hub[Symbol.dispose]();
  opened.workspace.repo[Symbol.dispose]();
}
