import { resumeSession } from "../../verbs/session/write.ts";
import { json } from "../flags.ts";
import { logCommand } from "../hub_flags.ts";
import { eventFlags } from "./flags.ts";

export default logCommand("session", {
  flags: { ...eventFlags, json },
  details: "Records which of the session's events you have read. Any other write does this itself.",
  example: "waymark session resume 0198f2aa",
  async run({ workspace, id, flags, terminal }) {
    terminal.show(await resumeSession(workspace, id), flags.json, ({ id }) => id);
  },
});
