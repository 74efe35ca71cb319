import type { Session, SessionDraft } from "../../hub/kinds/session.ts";
import type { Tail } from "../../hub/tail.ts";
import { readRules } from "../../policy/document.ts";
import { scannerFor } from "../../policy/scanner.ts";
import { append } from "../../verbs/append.ts";
import { appendToSession } from "../../verbs/session/write.ts";
import type { Workspace } from "../../verbs/workspace.ts";
import { cutTo } from "../cut.ts";

/** Makes conversation text fit for a record, so that the door has no cause to refuse it. */
export type Quote = (text: string, bytes: number) => string;

/** A secret that starts before a cut is masked whole if it ends within this many characters. */
const SECRET_REACH = 16_000;

/**
 * Adds events to a session, first announcing a hand-over if it is another key's. `draft` sees the
 * session, or `null` if it is new. With no hub, it does nothing.
 */
export async function record(
  workspace: Workspace,
  id: string,
  draft: (session: Session | null, quote: Quote) => SessionDraft[],
): Promise<void> {
  if (!await workspace.hub.trust()) return;
  const quote = await quoteFor(workspace);
  const principal = (await workspace.signer()).publicKey.fingerprint;

  await append(workspace, "session", id, (log) => {
    const session = log?.state ?? null;
    const drafts = draft(session, quote);
    if (!session || drafts.length === 0 || session.participants.includes(principal)) return drafts;
    return [{ type: "session.resumed", principal, head: session.tip }, ...drafts];
  });
}

/** As `record`, for events that need only the session's tail, at a cost that does not grow with it. */
export async function recordBlind(
  workspace: Workspace,
  id: string,
  draft: (tail: Tail | null, quote: Quote, principal: string) => SessionDraft[],
): Promise<void> {
  if (!await workspace.hub.trust()) return;
  const quote = await quoteFor(workspace);
  await appendToSession(workspace, id, (tail, principal) => draft(tail, quote, principal));
}

async function quoteFor({ repo }: Workspace): Promise<Quote> {
  const scanner = await scannerFor(readRules(repo));
  const mask = (text: string): string => scanner.mask(text).text;
  // Cutting can leave what looks like a new secret, hence the second pass.
  return (text, bytes) => mask(cutTo(mask(text.slice(0, bytes + SECRET_REACH)), bytes));
}
