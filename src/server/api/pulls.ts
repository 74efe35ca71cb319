import * as z from "zod/mini";
import { listPulls, showPull } from "../../verbs/pull/read.ts";
import { submitMerge } from "../../verbs/pull/submit_merge.ts";
import type { Route } from "../route.ts";
import { jsonRoute } from "./json_route.ts";
import { listingRoute, paging } from "./listing_route.ts";
import { filter, keyFilter, signedEvent, text } from "./schemas/fields.ts";
import { pullState, pullSummary, shownPull } from "./schemas/pull.ts";

export const PULL_ROUTES: readonly Route[] = [
  listingRoute({
    name: "listPulls",
    path: "/hub/pulls",
    access: "read",
    summary: "Pull requests",
    kind: "pr",
    query: z.object({ ...paging, state: z.optional(pullState), base: filter, author: keyFilter }),
    item: pullSummary,
    list: listPulls,
  }),
  jsonRoute({
    name: "showPull",
    method: "GET",
    path: "/hub/pulls/:id",
    access: "read",
    summary: "One pull request, with what still blocks its merge",
    answer: shownPull,
    run: (visit) => showPull(visit, visit.params.id),
  }),
  jsonRoute({
    name: "mergePull",
    method: "POST",
    path: "/hub/pulls/:id/merge",
    access: "write",
    summary: "Append a signed pr.merged and move the base to its merge commit: both or neither",
    body: z.object({ head: text, expected: z.nullish(text), ...signedEvent }),
    answer: z.object({ pr: text, base: text, commit: text, event: text }),
    async run(visit, { body }) {
      const merge = { ...body, pr: visit.params.id };
      const { updates, ...merged } = await submitMerge(visit, visit.caller, merge);
      visit.applied(updates);
      return merged;
    },
  }),
];
