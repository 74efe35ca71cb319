import { misuse, notFound } from "../../errors.ts";
import { findRevision } from "../../git/revision.ts";
import type { Hub } from "../../hub/hub.ts";
import { openCatalog } from "../../point/catalog.ts";
import { blameLine } from "../../provenance/blame.ts";
import { explain, type Why } from "../../provenance/why.ts";
import type { Scope } from "../point/scope.ts";

export type { Why };

/** `FILE:LINE`, or `FILE:LINE:COLUMN` as compilers print it. `sha1:1234` is a commit. */
const FILE_LINE = /^(?!sha(?:1|256):)(.+?):(\d{1,9})(?::\d+)?:?$/s;

/** Where a commit, or a `FILE:LINE`, came from. Only the second form needs git installed. */
export async function why(
  { repo, context, hub }: Scope & { readonly hub?: Hub },
  target: string,
): Promise<Why> {
  const [, file, number] = FILE_LINE.exec(target) ?? [];
  if (Number(number) === 0) throw misuse("lines are counted from 1");
  const { commit, line } = file === undefined
    ? { commit: findRevision(repo, target), line: null }
    : blameLine(repo, context.cwd, file, Number(number));
  if (commit === undefined) {
    throw notFound(
      `${JSON.stringify(target)} names no commit in this repository`,
      "for a file, give a line too, as in src/retry.ts:42; for a commit, fetch it first",
    );
  }
  using catalog = openCatalog(repo);
  return await explain({ repo, catalog }, hub ?? null, commit, line);
}
