import * as z from "zod/mini";
import type { Route } from "../route.ts";
import { jsonRoute } from "./json_route.ts";
import { text } from "./schemas/fields.ts";

const count = z.number();
const footprint = z.object({ packs: count, looseObjects: count, bytes: count });
const findings = z.array(z.object({ subject: text, message: text }));

export const UPKEEP_ROUTES: readonly Route[] = [
  jsonRoute({
    name: "gc",
    method: "POST",
    path: "/gc",
    access: "admin",
    summary: "Compact the repository",
    answer: z.object({
      packed: count,
      unreachable: count,
      pruned: count,
      swept: count,
      before: footprint,
      after: footprint,
    }),
    run: (visit) => visit.upkeep("gc"),
  }),
  jsonRoute({
    name: "fsck",
    method: "POST",
    path: "/fsck",
    access: "admin",
    summary: "Check every object, log and Point",
    answer: z.object({
      ok: z.boolean(),
      objects: count,
      logs: count,
      points: count,
      problems: findings,
      notes: findings,
    }),
    run: (visit) => visit.upkeep("fsck"),
  }),
];
