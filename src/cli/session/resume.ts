import { resumeSession } from "../../verbs/session/write.ts";
import { command } from "../command.ts";
import { json } from "../flags.ts";
import { workspaceAndId } from "../hub_flags.ts";
import { eventFlags } from "./flags.ts";

export default command({
  args: "[REPO] [SESSION]",
  flags: { ...eventFlags, json },
  details: "Records which of the session's events you have read. Any other write does this itself.",
  example: "waymark session resume 0198f2aa",
  async run(call) {
    const { flags, terminal } = call;
    const named = workspaceAndId(call, "--session", flags.session);
    using workspace = named.workspace;
    terminal.show(await resumeSession(workspace, named.id), flags.json, ({ id }) => id);
  },
});
