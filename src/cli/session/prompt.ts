import { promptSession } from "../../verbs/session/write.ts";
import { command } from "../command.ts";
import { choice, json, required, text } from "../flags.ts";
import { textOrInput, workspaceAndId } from "../hub_flags.ts";
import { eventFlags } from "./flags.ts";

export default command({
  args: "[REPO] [SESSION]",
  flags: {
    ...eventFlags,
    prompt: required(text("TEXT", "The instruction; - reads it from stdin")),
    role: choice(["user", "system"], "Whether a person gave it, or it is a standing one"),
    json,
  },
  example: 'waymark session prompt 0198f2aa --prompt "Cover the timeout case too"',
  async run(call) {
    const { flags, terminal } = call;
    const named = workspaceAndId(call, "--session", flags.session);
    using workspace = named.workspace;
    const prompt = await textOrInput(flags.prompt, terminal);
    const written = await promptSession(workspace, named.id, { prompt, role: flags.role });
    terminal.show(written, flags.json, ({ id }) => id);
  },
});
