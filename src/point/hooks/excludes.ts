// A file that Waymark makes in the work tree is for this clone alone, so git is told to ignore it.
import { encodeExactly, readExactly } from "../../exact_text.ts";
import { writeAtomically } from "../../files.ts";
import type { Repository } from "../../git/repository.ts";
import { blockIn, withBlock, withoutBlock } from "./marked.ts";

/** Changes an owner's list of ignored files, given from the top of the work tree. */
export function editExcludes(
  repo: Repository,
  owner: string,
  edit: (names: string[]) => string[],
): void {
  const path = `${repo.commonDir}/info/exclude`;
  const text = readExactly(path) ?? "";
  const before = blockIn(text, owner)?.match(/(?<=^\/).*/gm) ?? [];
  const patterns = [...new Set(edit(before))].map((name) => `/${name}`).join("\n");
  const edited = patterns ? withBlock(text, patterns, owner) : withoutBlock(text, owner);
  if (edited !== text) writeAtomically(path, encodeExactly(edited));
}
