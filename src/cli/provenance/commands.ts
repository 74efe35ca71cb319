import { type CommandEntry, CONNECTS, RUNS } from "../command.ts";

export const commands: readonly CommandEntry[] = [
  {
    name: "why",
    brief: "Show the prompt, session and review behind a commit or a line",
    needs: RUNS,
    load: () => import("./why.ts"),
  },
  {
    name: "verify",
    brief: "Check the signatures and provenance of a range of commits",
    needs: RUNS,
    load: () => import("./verify.ts"),
  },
  {
    name: "mcp",
    brief: "Serve this repository's context, tasks and pull requests to an agent, on stdio",
    needs: CONNECTS,
    load: () => import("./mcp.ts"),
  },
];
