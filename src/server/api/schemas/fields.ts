import * as z from "zod/mini";
import { isFingerprint } from "../../../ssh/public_key.ts";

export const text = z.string();
export const maybeText = z.nullable(text);
export const texts = z.array(text);

/** What every session, task and pull request says about its own log. */
export const ledger = {
  tip: text,
  author: maybeText,
  contested: z.boolean(),
  openedAt: maybeText,
  updatedAt: maybeText,
  redacted: texts,
  unreadable: texts,
  rejected: z.array(z.object({ commit: text, reason: text })),
  conflicts: texts,
};

/** An event that its signer made elsewhere. */
export const signedEvent = {
  payload: z.pipe(z.base64(), z.transform((base64) => Uint8Array.fromBase64(base64))),
  signatures: texts,
};

/** A filter of a listing. */
export const filter = z.optional(text);

/** A filter by key. A query reads a bare `+` as a space, which no fingerprint has. */
export const keyFilter = z.optional(text.check(
  z.overwrite((typed) => typed.replaceAll(" ", "+")),
  z.refine(isFingerprint, "expected a key's whole fingerprint, as SHA256:…"),
));

export const usage = { inputTokens: z.number(), outputTokens: z.number() };

/** One commit of a log, and what the fold made of it. */
export const record = { id: maybeText, type: maybeText, commit: text, at: maybeText, status: text };

/** What a record says, or why it was set aside. The event has the fields of its type besides. */
export const verdict = { reason: maybeText, event: z.nullable(z.object({ type: text })) };

export const timeline = z.array(z.object({ ...record, ...verdict, signer: maybeText }));
