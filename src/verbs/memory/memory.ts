import type { Memory } from "../../hub/memory/distill.ts";
import { frameAsData } from "../../untrusted.ts";
import { requireTrust } from "../lookup.ts";
import type { Workspace } from "../workspace.ts";

/** What the sessions have learned, as they stand now. It never reads the note, which is unsigned. */
export async function showMemory(workspace: Workspace): Promise<Memory> {
  await requireTrust(workspace);
  return await workspace.hub.memory();
}

/** As `showMemory`, and keeps the result as a git note. */
export async function distillMemory(workspace: Workspace): Promise<Memory> {
  await requireTrust(workspace);
  const { writeNote } = await import("../../hub/memory/note.ts");
  return await writeNote(workspace.hub);
}

/** The memory as a model may be given it. */
export function frameMemory({ text }: Memory): string {
  return frameAsData("repository memory", text);
}
