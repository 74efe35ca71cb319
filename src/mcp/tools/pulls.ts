import * as z from "zod/mini";
import { openPull, updatePull } from "../../verbs/pull/propose.ts";
import { listPulls, showPull } from "../../verbs/pull/read.ts";
import { commentOnPull, replyInThread, settleThread } from "../../verbs/pull/threads.ts";
import { described, needed, optionalText, paging, type Tool, tool } from "../tool.ts";

/** There is no tool to approve or merge, so that allowing these can never move a branch. */
export const pullTools: readonly Tool[] = [
  tool({
    name: "pull_requests",
    description:
      "List pull requests, or give `pull` to read one in full: its threads, reviews and " +
      "checks, and what still blocks the merge.",
    writes: false,
    input: {
      pull: optionalText("A pull request's id, or the start of it"),
      state: z._default(z.enum(["open", "closed", "merged"]), "open"),
      ...paging,
    },
    run: ({ pull, ...request }, { workspace }) =>
      pull === undefined ? listPulls(workspace, request) : showPull(workspace, pull),
  }),
  tool({
    name: "pull_request_action",
    description:
      "Act on a pull request, signed with your key. `open` proposes a commit; push its " +
      "branch first. `update` proposes a new head or changes the text. `comment` starts a thread, " +
      "`reply` adds to one, and `resolve` settles one.",
    writes: true,
    input: {
      action: z.enum(["open", "update", "comment", "reply", "resolve"]),
      pull: optionalText("For all but open"),
      title: optionalText("For open and update"),
      description: optionalText("For open and update"),
      head: optionalText("For open and update: a branch or commit; open takes HEAD by default"),
      base: optionalText("For open and update: the branch to merge into"),
      body: optionalText("For comment and reply"),
      path: optionalText("For comment: the file that it is about"),
      line: described(z.optional(z.int().check(z.gte(1))), "For comment: the line of that file"),
      thread: optionalText("For reply and resolve"),
    },
    async run({ action, ...given }, { workspace }) {
      if (action === "open") {
        return {
          pull: await openPull(workspace, { ...given, title: needed(given.title, "title") }),
        };
      }
      const pull = needed(given.pull, "pull");
      const body = (): string => needed(given.body, "body");
      const thread = (): string => needed(given.thread, "thread");
      switch (action) {
        case "update":
          await updatePull(workspace, pull, given);
          return { updated: pull };
        case "comment":
          return { thread: await commentOnPull(workspace, pull, { ...given, body: body() }) };
        case "reply":
          return {
            reply: await replyInThread(workspace, pull, { thread: thread(), body: body() }),
          };
        case "resolve":
          await settleThread(workspace, pull, { thread: thread(), resolved: true });
          return { resolved: thread() };
      }
    },
  }),
];
