import { type CommandEntry, CONNECTS } from "../command.ts";

export const commands: readonly CommandEntry[] = [
  {
    name: "web",
    brief: "Show this clone's Points, sessions and pull requests in a browser",
    needs: CONNECTS,
    load: () => import("./web.ts"),
  },
  {
    name: "permissions",
    brief: "Show what each command may do",
    needs: [],
    load: () => import("./permissions.ts"),
  },
  {
    name: "completion",
    brief: "Print the script that completes commands in a shell",
    needs: [],
    load: () => import("./completion.ts"),
  },
  {
    name: "_complete",
    brief: "List the words that may come next",
    needs: ["read"],
    load: () => import("./complete.ts"),
  },
];
