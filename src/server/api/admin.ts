/** What only a repository's admins may see or change. */
import * as z from "zod/mini";
import { deliveryJournal, deliverySchema } from "../../verbs/serve/deliveries.ts";
import {
  addWebhook,
  listWebhooks,
  removeWebhook,
  webhookSchema,
} from "../../verbs/serve/webhooks.ts";
import type { Route } from "../route.ts";
import { jsonRoute } from "./json_route.ts";
import { text } from "./schemas/fields.ts";

const PROMETHEUS = "text/plain; version=0.0.4";

export const ADMIN_ROUTES: readonly Route[] = [
  {
    name: "metrics",
    method: "GET",
    path: "/metrics",
    access: "admin",
    summary: "This repository's request counts and times, for Prometheus",
    errors: "text",
    answer: PROMETHEUS,
    handle: (_request, { metrics }) =>
      new Response(metrics.render(), { headers: { "Content-Type": PROMETHEUS } }),
  },
  jsonRoute({
    name: "listWebhooks",
    method: "GET",
    path: "/webhooks",
    access: "admin",
    summary: "The webhooks, without their secrets",
    answer: z.array(webhookSchema),
    run: ({ repo }) => listWebhooks(repo),
  }),
  jsonRoute({
    name: "addWebhook",
    method: "POST",
    path: "/webhooks",
    access: "admin",
    summary: "Send every push to a URL",
    body: z.object({ url: text, secret: text }),
    answer: webhookSchema,
    run: ({ repo, context }, { body }) => addWebhook(repo, body, context.now()),
  }),
  jsonRoute({
    name: "listDeliveries",
    method: "GET",
    path: "/webhooks/deliveries",
    access: "admin",
    summary: "The latest attempts to deliver, newest first",
    answer: z.array(deliverySchema),
    run: ({ repo }) => deliveryJournal(repo).list(),
  }),
  jsonRoute({
    name: "removeWebhook",
    method: "DELETE",
    path: "/webhooks/:id",
    access: "admin",
    summary: "Remove a webhook",
    answer: webhookSchema,
    run: ({ repo, params }) => removeWebhook(repo, params.id),
  }),
];
