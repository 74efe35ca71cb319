import { readConversation } from "../../capture/conversation.ts";
import { AGENTS } from "../../harness/adapter.ts";
import { serveStdio } from "../../mcp/stdio.ts";
import { command } from "../command.ts";
import { key, noPush } from "../hub_flags.ts";

export default command({
  flags: { key, noPush },
  details:
    "Speaks the Model Context Protocol on stdin and stdout. `waymark enable` registers it\n" +
    "with each agent. Its tools act with the key's rights; none approves, answers or merges.",
  example: "waymark -C ~/project mcp --key ~/.ssh/agent-claude",
  run: ({ flags, context, terminal }) =>
    serveStdio(context, terminal.write, {
      ...flags,
      capturedSession: (repo, session) =>
        AGENTS.map((agent) => readConversation(repo, { agent, session })).find(Boolean)?.id,
    }),
});
