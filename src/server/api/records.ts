/** Sessions, tasks and memory, and appending to any log. */
import * as z from "zod/mini";
import { showMemory } from "../../verbs/memory/memory.ts";
import { listSessions, showSession } from "../../verbs/session/read.ts";
import { submitEvent } from "../../verbs/submit.ts";
import { listTasks, showTask } from "../../verbs/task/read.ts";
import type { Route } from "../route.ts";
import { jsonRoute } from "./json_route.ts";
import { listingRoute, paging } from "./listing_route.ts";
import { filter, keyFilter, signedEvent, text } from "./schemas/fields.ts";
import { memory, sessionSummary, shownSession } from "./schemas/session.ts";
import { shownTask, task } from "./schemas/task.ts";

export const RECORD_ROUTES: readonly Route[] = [
  listingRoute({
    name: "listSessions",
    path: "/hub/sessions",
    access: "read-sessions",
    summary: "Sessions",
    kind: "session",
    query: z.object({
      ...paging,
      branch: filter,
      commit: filter,
      pull: filter,
      task: filter,
      signer: keyFilter,
      decisions: z.optional(z.enum(["open", "answered"])),
    }),
    item: sessionSummary,
    list: listSessions,
  }),
  jsonRoute({
    name: "showSession",
    method: "GET",
    path: "/hub/sessions/:id",
    access: "read-sessions",
    summary: "One session, with every record of its log",
    answer: shownSession,
    run: (visit) => showSession(visit, visit.params.id),
  }),
  jsonRoute({
    name: "showMemory",
    method: "GET",
    path: "/hub/memory",
    access: "read-sessions",
    summary: "What the sessions have learned",
    answer: memory,
    run: (visit) => showMemory(visit),
  }),
  listingRoute({
    name: "listTasks",
    path: "/hub/tasks",
    access: "read",
    summary: "Tasks",
    kind: "task",
    query: z.object({
      ...paging,
      state: z.optional(z.enum(["free", "held", "lapsed", "open", "closed"])),
      parent: filter,
      holder: keyFilter,
    }),
    item: task,
    list: listTasks,
  }),
  jsonRoute({
    name: "showTask",
    method: "GET",
    path: "/hub/tasks/:id",
    access: "read",
    summary: "One task, with its children and every record of its log",
    answer: shownTask,
    run: (visit) => showTask(visit, visit.params.id),
  }),
  jsonRoute({
    name: "appendEvent",
    method: "POST",
    path: "/hub/events",
    access: "write",
    summary: "Append a signed event to the log that it names",
    body: z.object(signedEvent),
    answer: z.object({ ref: text, commit: text }),
    async run(visit, { body }) {
      const { ref, commit, updates } = await submitEvent(visit, visit.caller, body);
      visit.applied(updates);
      return { ref, commit };
    },
  }),
];
