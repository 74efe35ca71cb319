import * as z from "zod/mini";
import { rulesSchema } from "../../../policy/document.ts";
import { maybeText, record, text, texts, verdict } from "./fields.ts";

const budget = z.nullable(z.object({
  maxUsageTokens: z.number(),
  windowSeconds: z.number(),
  usedTokens: z.number(),
  remainingTokens: z.number(),
}));

export const standing = z.object({
  repo: maybeText,
  subject: maybeText,
  member: z.boolean(),
  why: maybeText,
  capabilities: texts,
  expiresAt: maybeText,
  trust: z.nullable(z.object({
    maxTrustAgeSeconds: z.number(),
    fresh: z.boolean(),
    reason: maybeText,
    ageSeconds: z.nullable(z.number()),
  })),
  budget,
  memberBudget: budget,
  requireProvenance: z.boolean(),
  branches: z.record(text, z.object({ push: z.enum(["allowed", "refused"]), why: texts })),
});

const member = z.object({
  fingerprint: text,
  name: text,
  publicKey: maybeText,
  status: z.enum(["active", "expired", "revoked"]),
  capabilities: texts,
  grantedAt: maybeText,
  grantedBy: texts,
  expiresAt: maybeText,
  revoked: z.nullable(z.object({ reason: text, at: text, by: texts, compromisedAt: maybeText })),
});

export const members = z.object({
  repo: text,
  roots: z.array(z.object({ fingerprint: text, publicKey: text })),
  threshold: z.number(),
  members: z.array(member),
  ignored: z.array(z.object({ commit: text, reason: text })),
});

export const trustEntry = z.object({ ...record, ...verdict, signers: texts });

export const policy = z.object({
  rules: rulesSchema(),
  ref: maybeText,
  commit: maybeText,
  signer: maybeText,
});
