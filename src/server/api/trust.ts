/** Who is a member, and what the rules are. */
import * as z from "zod/mini";
import { whoami } from "../../policy/whoami.ts";
import type { Route } from "../route.ts";
import { jsonRoute } from "./json_route.ts";
import { maybeText, text, texts } from "./schemas/fields.ts";

const budget = z.nullable(z.object({
  maxUsageTokens: z.number(),
  windowSeconds: z.number(),
  usedTokens: z.number(),
  remainingTokens: z.number(),
}));

export const TRUST_ROUTES: readonly Route[] = [
  jsonRoute({
    name: "whoami",
    method: "GET",
    path: "/whoami",
    access: "anyone",
    summary: "What this credential may do, and what its pushes will be judged by",
    answer: z.object({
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
    }),
    run: ({ hub, caller }) => whoami(hub, caller),
  }),
];
