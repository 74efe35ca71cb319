import type { Repository } from "../../git/repository.ts";
import type { Scanner } from "../../secrets/scanner.ts";

/** A conversation, to be masked by the policy's secret rules too if this clone has any. */
export async function underOwnRules<T extends object>(
  repo: Repository,
  from: T,
): Promise<T & { readonly scanner?: Scanner }> {
  // Most clones have no policy, and are spared loading the code that reads one.
  if (!repo.refs.get("refs/meta/policy")) return from;
  const { readRules } = await import("../../policy/document.ts");
  const { secrets } = readRules(repo);
  if (!secrets.packs?.length && !secrets.personal?.length) return from;
  const { createScanner } = await import("../../secrets/scanner.ts");
  return { ...from, scanner: await createScanner(secrets) };
}
