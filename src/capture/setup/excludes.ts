// The settings files that `enable` creates are for this clone alone, so git is told to ignore them.
import { readText, writeAtomically } from "../../files.ts";
import type { Repository } from "../../git/repository.ts";

const OURS = /^# >>> waymark capture\n([^]*?)^# <<< waymark capture\n/m;

/** Changes the list of ignored files, given from the top of the work tree. */
export function editExcludes(repo: Repository, edit: (names: string[]) => string[]): void {
  const path = `${repo.commonDir}/info/exclude`;
  const text = readText(path) ?? "";
  const before = OURS.exec(text)?.[1].split("\n").filter(Boolean).map((line) => line.slice(1));
  const patterns = [...new Set(edit(before ?? []))].map((name) => `/${name}\n`).join("");
  const block = patterns && `# >>> waymark capture\n${patterns}# <<< waymark capture\n`;
  if (before) writeAtomically(path, text.replace(OURS, () => block));
  else if (block) writeAtomically(path, text.replace(/(?<=[^\n])$/, "\n") + block);
}
