import * as z from "zod/mini";
import type { DraftOf, EventOf } from "../log/events.ts";
import { many, maybe, text, time, typedOid } from "../log/fields.ts";

export const REVOCATION_REASONS = ["rotated", "left", "compromised", "superseded"] as const;
export type RevocationReason = typeof REVOCATION_REASONS[number];

/** The root keys as OpenSSH lines, and how many of them make a quorum. */
export const rootFields = () => ({ rootKeys: z.array(text()), threshold: z.int() });

export const trustEvents = {
  "trust.grant": () => ({
    subject: text(),
    publicKey: text(),
    capabilities: z.array(text()),
    expiresAt: maybe(time()),
  }),
  "trust.revoke": () => ({
    subject: text(),
    reason: z.enum(REVOCATION_REASONS),
    compromisedAt: maybe(time()),
  }),
  "trust.root-change": rootFields,
  "trust.checkpoint": () => ({ frontier: many(typedOid()) }),
};

export type TrustEvent = EventOf<typeof trustEvents>;
export type TrustDraft = DraftOf<typeof trustEvents>;
