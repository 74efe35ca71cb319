// The settings files that `enable` creates are for this clone alone, so git is told to ignore them.
import { readText, writeAtomically } from "../../files.ts";
import type { Repository } from "../../git/repository.ts";
import { blockIn, withBlock, withoutBlock } from "../../point/hooks/marked.ts";
import { HOOK_OWNER } from "./git_hooks.ts";

/** Changes the list of ignored files, given from the top of the work tree. */
export function editExcludes(repo: Repository, edit: (names: string[]) => string[]): void {
  const path = `${repo.commonDir}/info/exclude`;
  const text = readText(path) ?? "";
  const before = blockIn(text, HOOK_OWNER)?.match(/(?<=^\/).*/gm) ?? [];
  const patterns = [...new Set(edit(before))].map((name) => `/${name}`).join("\n");
  const edited = patterns ? withBlock(text, patterns, HOOK_OWNER) : withoutBlock(text, HOOK_OWNER);
  if (edited !== text) writeAtomically(path, edited);
}
