import type { CommandEntry } from "../command.ts";
import { entry } from "../hub_entry.ts";

export const commands: readonly CommandEntry[] = [
  entry("session open", "Begin a session, and print its id", () => import("./open.ts")),
  entry("session prompt", "Record an instruction", () => import("./prompt.ts")),
  entry("session plan", "Record a plan worth keeping", () => import("./plan.ts")),
  entry("session produce", "Record the commits that came of it", () => import("./produce.ts")),
  entry("session resume", "Take over a session", () => import("./resume.ts")),
  entry("session close", "End a session, with a summary", () => import("./close.ts")),
  entry("session ask", "Ask for a decision", () => import("./ask.ts")),
  entry("session answer", "Answer a decision", () => import("./answer.ts")),
  entry("session decisions", "List the decisions that wait", () => import("./decisions.ts")),
  entry("session show", "Show a session, by id or by branch", () => import("./show.ts")),
  entry("session list", "List sessions", () => import("./list.ts")),
  entry("session transcript", "Print a session's transcript", () => import("./transcript.ts")),
  entry("session redact", "Remove an event everywhere", () => import("./redact.ts")),
  entry("session memory", "The same as `memory show`", () => import("./memory.ts")),
  entry("memory show", "Print what sessions have learned", () => import("./memory.ts")),
  entry("memory distill", "Keep the memory as a git note", () => import("./distill.ts")),
];
