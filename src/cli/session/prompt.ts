import { promptSession } from "../../verbs/session/write.ts";
import { choice, json, required, text } from "../flags.ts";
import { logCommand, textOrInput } from "../hub_flags.ts";
import { eventFlags } from "./flags.ts";

export default logCommand("session", {
  flags: {
    ...eventFlags,
    prompt: required(text("TEXT", "The instruction; - reads it from stdin")),
    role: choice(["user", "system"], "Whether a person gave it, or it is a standing one"),
    json,
  },
  example: 'waymark session prompt 0198f2aa --prompt "Cover the timeout case too"',
  async run({ workspace, id, flags, terminal }) {
    const prompt = await textOrInput(flags.prompt, terminal);
    const written = await promptSession(workspace, id, { prompt, role: flags.role });
    terminal.show(written, flags.json, ({ id }) => id);
  },
});
