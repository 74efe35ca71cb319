/** Standing remotes. The server makes each one's key, so no private key crosses the network. */
import * as z from "zod/mini";
import { addRemote, listRemotes, removeRemote } from "../../verbs/sync/remotes.ts";
import type { Route } from "../route.ts";
import { jsonRoute } from "./json_route.ts";
import { maybeText, text, texts } from "./schemas/fields.ts";

const remote = z.object({
  name: text,
  url: text,
  refs: texts,
  publicKey: text,
  fingerprint: text,
  lag: z.number(),
  syncedAt: maybeText,
  failingSince: maybeText,
  lastError: maybeText,
});

export const REMOTE_ROUTES: readonly Route[] = [
  jsonRoute({
    name: "listRemotes",
    method: "GET",
    path: "/remotes",
    access: "admin",
    summary: "The standing remotes, with how far behind each is",
    answer: z.array(remote),
    run: (visit) => listRemotes(visit),
  }),
  jsonRoute({
    name: "addRemote",
    method: "POST",
    path: "/remotes",
    access: "admin",
    summary: "Forward changes to another hub, once the key in the answer has been granted",
    body: z.strictObject({
      name: text,
      url: text,
      refs: z.optional(texts),
      sessions: z.optional(z.boolean()),
      points: z.optional(z.boolean()),
    }),
    answer: remote,
    run: (visit, { body }) => addRemote(visit, body),
  }),
  jsonRoute({
    name: "removeRemote",
    method: "DELETE",
    path: "/remotes/:name",
    access: "admin",
    summary: "Stop forwarding to a remote, and delete its key",
    answer: z.object({ name: text, fingerprint: text }),
    run: (visit) => removeRemote(visit, visit.params.name),
  }),
];
