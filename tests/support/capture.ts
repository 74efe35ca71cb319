import type { Oid } from "../../src/git/hash.ts";
import { viewEvent } from "../../src/harness/view.ts";
import { openCatalog } from "../../src/point/catalog.ts";
import { showPoint } from "../../src/verbs/point/show.ts";
import type { Sandbox } from "./sandbox.ts";

/** A shell command that commits a new file. */
export function committing(name: string, flags = ""): string {
  return `echo ${name} > ${name}.txt && git add ${name}.txt && git commit -m 'Add ${name}' ${flags}`;
}

/** A clone with one commit of a person's, in which capture is enabled. */
export async function enabledClone(box: Sandbox, name: string, ...flags: string[]): Promise<void> {
  box.init(name);
  box.commit(name, "Start", { "README.md": "Hello\n" });
  await box.ok(name, "enable", "--agent", "claude,codex,gemini", ...flags);
}

/** What capture left for a commit. */
export interface Captured {
  readonly commit: Oid;
  /** The values of its `Session:` trailers, as stock git reads them. */
  readonly trailers: string[];
  readonly points: Oid[];
  readonly prompts: string[];
  readonly calls: string[];
  /** Its Points' events, as JSON. */
  readonly text: string;
}

export function captured(box: Sandbox, cwd: string, revision = "HEAD"): Captured {
  const format = "--format=%H%n%(trailers:key=Session,valueonly)";
  const [commit, ...trailers] = box.git(cwd, "log", "-1", format, revision, "--").split("\n");
  const scope = { repo: box.open(cwd), context: box.context(cwd) };
  using catalog = openCatalog(scope.repo);
  const points = catalog.by("commit", commit).map(({ id }) => id);
  const events = points.flatMap((id) => showPoint(scope, id).events);
  const items = events.flatMap((event) => viewEvent(event).items);
  const texts = (kind: string): string[] =>
    items.flatMap((item) => item.kind === kind && "text" in item ? item.text : []);
  const text = JSON.stringify(events);
  return { commit, trailers, points, prompts: texts("prompt"), calls: texts("call"), text };
}
