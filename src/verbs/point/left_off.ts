import type { Repository } from "../../git/repository.ts";
import { formatBriefing } from "../../point/briefing/briefing.ts";
import { brief } from "../../point/briefing/select.ts";
import { openCatalog } from "../../point/catalog.ts";

/**
 * Where a code branch left off: a briefing of at most `bytes` on its newest Point, saved here or
 * fetched. It changes nothing and asks no remote. The caller frames it as data and marks it.
 */
export function leftOff(repo: Repository, codeBranch: string, bytes: number): string | undefined {
  using catalog = openCatalog(repo);
  const [newest] = catalog.by("branch", codeBranch, { limit: 1 });
  return newest && formatBriefing(brief(repo, catalog, [newest.id], bytes));
}
