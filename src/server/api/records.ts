/** Sessions, tasks and memory, and appending to any log. */
import * as z from "zod/mini";
import { submitEvent } from "../../verbs/submit.ts";
import { workspaceOf } from "../../verbs/workspace.ts";
import type { Route } from "../route.ts";
import { jsonRoute } from "./json_route.ts";
import { signedEvent, text } from "./schemas/fields.ts";

export const RECORD_ROUTES: readonly Route[] = [
  jsonRoute({
    name: "appendEvent",
    method: "POST",
    path: "/hub/events",
    access: "write",
    summary: "Append a signed event to the log that it names",
    body: z.object(signedEvent),
    answer: z.object({ ref: text, commit: text }),
    async run({ hub, caller, applied }, { body }) {
      const { ref, commit, updates } = await submitEvent(workspaceOf(hub), caller, body);
      applied(updates);
      return { ref, commit };
    },
  }),
];
