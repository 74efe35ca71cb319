import type { SessionDraft } from "../../hub/kinds/session.ts";
import type { Tail } from "../../hub/tail.ts";
import { readRules } from "../../policy/document.ts";
import { scannerFor } from "../../policy/scanner.ts";
import { appendToSession } from "../../verbs/session/write.ts";
import type { Workspace } from "../../verbs/workspace.ts";
import { cutTo } from "../cut.ts";

/** Makes conversation text fit for a record, so that the door has no cause to refuse it. */
export type Quote = (text: string, bytes: number) => string;

/** A secret that starts before a cut is masked whole if it ends within this many characters. */
const SECRET_REACH = 16_000;

/** Adds events to a session. `draft` sees its tail, or `null` if it is new. With no hub, does nothing. */
export async function record(
  workspace: Workspace,
  id: string,
  draft: (tail: Tail | null, quote: Quote, principal: string) => SessionDraft[],
): Promise<void> {
  if (!await workspace.hub.trust()) return;
  const scanner = await scannerFor(readRules(workspace.repo));
  const mask = (text: string): string => scanner.mask(text).text;
  // Cutting can leave what looks like a new secret, hence the second pass.
  const quote: Quote = (text, bytes) =>
    mask(cutTo(mask(text.slice(0, bytes + SECRET_REACH)), bytes));
  await appendToSession(workspace, id, (tail, principal) => draft(tail, quote, principal));
}
