import type { Repository } from "../../git/repository.ts";
import { openCatalog } from "../../point/catalog.ts";
import { eraseReplaced } from "../../point/redaction/apply.ts";

/** Erases the Points that a redaction has rewritten, and that no ref leads to any more. */
export async function eraseReplacedPoints(repo: Repository): Promise<void> {
  using catalog = openCatalog(repo);
  await eraseReplaced(repo, catalog);
}
