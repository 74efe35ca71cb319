import type { Format } from "../../src/harness/adapter.ts";
import { promptOf } from "../../src/harness/view.ts";
import { openCatalog } from "../../src/point/catalog.ts";
import { type PointEvent, readEvents } from "../../src/point/events.ts";
import { type Point, readPoint } from "../../src/point/read.ts";
import { resolvePoint } from "../../src/point/resolve.ts";
import { type Saved, type SaveOptions, savePoint } from "../../src/point/save.ts";
import type { Scope } from "../../src/verbs/point/scope.ts";
import type { Sandbox } from "./sandbox.ts";
import { type Exchange, opening, turn } from "./transcripts.ts";

let conversations = 0;

/** An agent at work in a clone, with a transcript that grows a turn at a time. */
export class Talker implements Scope {
  readonly path: string;
  readonly session = `5e551011-0000-4000-${String(8000 + conversations++)}-000000000001`;
  #turns = 0;

  constructor(readonly box: Sandbox, readonly cwd: string, readonly format: Format = "claude") {
    this.path = box.write(`transcripts/${this.session}.jsonl`, opening(format, this.session));
  }

  /** Opened afresh, as each command would. */
  get repo(): Scope["repo"] {
    return this.box.open(this.cwd);
  }

  get context(): Scope["context"] {
    return this.box.context(this.cwd);
  }

  /** Adds a turn to the transcript. */
  say(prompt: string, rest: Partial<Exchange> = {}): this {
    const lines = turn(this.format, ++this.#turns, { prompt, ...rest }, this.session);
    Deno.writeTextFileSync(this.path, lines, { append: true });
    return this;
  }

  save(options: Partial<SaveOptions> = {}): Saved {
    return savePoint(this.repo, this.context, { paths: [this.path] }, { dirty: false, ...options });
  }

  /** Adds a turn and saves it, giving the Point's id. */
  record(prompt: string, options: Partial<SaveOptions> = {}): string {
    return this.say(prompt).save(options).point!;
  }

  point(name: string): Point {
    const { repo } = this;
    using catalog = openCatalog(repo);
    return readPoint(repo, resolvePoint(repo, catalog, name).id);
  }

  /** Every event of a lineage, parents first. */
  events(name: string = "master"): PointEvent[] {
    const { repo } = this;
    using catalog = openCatalog(repo);
    const lineage = catalog.walk([this.point(name).id]).toArray().reverse();
    return lineage.flatMap((point) => readEvents(repo, point));
  }

  prompts(name?: string): string[] {
    return this.events(name).flatMap((event) => promptOf(event) ?? []);
  }
}

/** A bare `remote.git` with one commit on `main`, and an agent in each of some clones of it. */
export function team(box: Sandbox, ...names: string[]): Talker[] {
  box.init("seed");
  box.commit("seed", "Start", { "README.md": "A project\n" });
  box.git(".", "clone", "--quiet", "--bare", "seed", "remote.git");
  return names.map((name) => {
    box.git(".", "clone", "--quiet", "remote.git", name);
    return new Talker(box, name);
  });
}

/** Commits some files with stock git alone, as another program that writes Points would. */
export async function foreignPoint(
  box: Sandbox,
  cwd: string,
  files: Record<string, string>,
  { parents = [], message = "Foreign" }: { parents?: string[]; message?: string } = {},
): Promise<string> {
  const git = async (input: string, ...args: string[]): Promise<string> =>
    (await box.run(["git", ...args], { cwd, input })).stdout.trim();
  let entries = "";
  for (const [name, content] of Object.entries(files)) {
    entries += `100644 blob ${await git(content, "hash-object", "-w", "--stdin")}\t${name}\n`;
  }
  const tree = await git(entries, "mktree");
  return git(message, "commit-tree", tree, ...parents.flatMap((id) => ["-p", id]));
}

/** Whether a text is in any object, reachable or not, or in any file of the git directory. */
export async function holdsText(box: Sandbox, cwd: string, text: string): Promise<boolean> {
  const objects = await box.run(["git", "cat-file", "--batch-all-objects", "--batch"], { cwd });
  const gitDir = box.git(cwd, "rev-parse", "--absolute-git-dir");
  const files = await box.run(["grep", "-rqF", "--", text, gitDir]);
  return objects.stdout.includes(text) || files.code === 0;
}
