import * as z from "zod/mini";
import { Journal } from "./journal.ts";
import { DELIVERIES_KEPT } from "./limits.ts";
import type { Place } from "./webhooks.ts";

export const deliverySchema = z.object({
  id: z.string(),
  webhook: z.string(),
  /** The same for every attempt at one push, as is the `x-delivery` header. */
  delivery: z.string(),
  attempt: z.number(),
  at: z.string(),
  outcome: z.enum(["delivered", "retrying", "abandoned"]),
  /** The receiver's HTTP status, if it answered. */
  status: z.nullable(z.number()),
  error: z.nullable(z.string()),
});

/** One attempt to deliver a push to a webhook. */
export type Delivery = z.infer<typeof deliverySchema>;

/** The latest attempts in a repository. */
export function deliveryJournal(repo: Place): Journal<Delivery> {
  const folder = `${repo.commonDir}/waymark/webhooks/deliveries`;
  return new Journal(folder, deliverySchema, DELIVERIES_KEPT);
}
