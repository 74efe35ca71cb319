import { misuse } from "../../errors.ts";
import { resolveRevision } from "../../git/revision.ts";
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
    ? { commit: resolveRevision(repo, target), line: null }
    : blameLine(repo, context.cwd, file, Number(number));
  using catalog = openCatalog(repo);
  return await explain({ repo, catalog }, hub ?? null, commit, line);
}
