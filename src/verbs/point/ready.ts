import type { Repository } from "../../git/repository.ts";
import { isDirty } from "../../point/code_state.ts";

/** The code that saves, and whether the work tree is dirty. Git looks while that code loads. */
export async function readyToSave(
  repo: Repository,
): Promise<typeof import("../../point/save.ts") & { dirty: boolean }> {
  const [dirty, saving] = await Promise.all([isDirty(repo), import("../../point/save.ts")]);
  return { ...saving, dirty };
}
