/** Who is a member, and what the rules are. */
import * as z from "zod/mini";
import { rulesSchema } from "../../policy/document.ts";
import { whoami } from "../../policy/whoami.ts";
import { listMembers, trustLog } from "../../verbs/trust/members.ts";
import { parseRules, showPolicy, writePolicy } from "../../verbs/trust/policy.ts";
import type { Route } from "../route.ts";
import { asClientError, jsonRoute, readBody } from "./json_route.ts";
import { listingRoute, paging } from "./listing_route.ts";
import { members, policy, standing, trustEntry } from "./schemas/trust.ts";

export const TRUST_ROUTES: readonly Route[] = [
  jsonRoute({
    name: "whoami",
    method: "GET",
    path: "/whoami",
    access: "anyone",
    summary: "What this credential may do, and what its pushes will be judged by",
    answer: standing,
    run: ({ hub, caller }) => whoami(hub, caller),
  }),
  jsonRoute({
    name: "listMembers",
    method: "GET",
    path: "/hub/members",
    access: "read",
    summary: "The roots, and every key that is or was a member",
    answer: members,
    run: (visit) => listMembers(visit),
  }),
  listingRoute({
    name: "trustLog",
    path: "/hub/log",
    access: "read",
    summary: "The trust log",
    query: z.object(paging),
    item: trustEntry,
    list: trustLog,
  }),
  jsonRoute({
    name: "showPolicy",
    method: "GET",
    path: "/policy",
    access: "read",
    summary: "The rules in force",
    answer: policy,
    run: (visit) => showPolicy(visit),
  }),
  {
    name: "setPolicy",
    method: "PUT",
    path: "/policy",
    access: "write",
    summary: "Replace the rules, unsigned. Takes policy.write",
    errors: "json",
    body: rulesSchema(),
    answer: policy,
    // Read as `hub policy set --file` reads it, so that a mistyped rule is an error here too.
    async handle(request, visit) {
      const bytes = await readBody(request, visit);
      const rules = asClientError(() => parseRules(bytes, "the body"));
      const { updates, ...view } = await writePolicy(visit, visit.caller, rules);
      visit.applied(updates);
      return Response.json(view);
    },
  },
];
