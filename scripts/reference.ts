// deno task reference: writes the pages of the manual that are made from the code.
import { ROOT } from "./build/checkout.ts";
import { commandsPage } from "./reference/commands.ts";
import { limitsPage } from "./reference/limits.ts";

/** Each such page as it should be, by its path. */
export async function referencePages(): Promise<Map<string, string>> {
  return new Map([
    [`${ROOT}/docs/commands.md`, await commandsPage()],
    [`${ROOT}/docs/limits.md`, limitsPage()],
  ]);
}

if (import.meta.main) {
  for (const [path, text] of await referencePages()) Deno.writeTextFileSync(path, text);
}
