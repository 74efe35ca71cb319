import { openSession } from "../../verbs/session/write.ts";
import { choice, json, text } from "../flags.ts";
import { hubCommand, textOrInput, writeFlags } from "../hub_flags.ts";

export default hubCommand({
  flags: {
    ...writeFlags,
    prompt: text("TEXT", "The first instruction; - reads it from stdin"),
    role: choice(["user", "system"], "Whether a person gave it, or it is a standing one"),
    agent: text("KIND", "The agent, such as claude-code"),
    model: text("MODEL", "Its model"),
    harness: text("NAME", "The program that runs it, with its version"),
    instructions: text("PATH|OID", "The committed file or folder of standing instructions"),
    task: text("ID", "The task that this works on"),
    json,
  },
  details: "Name the session in each commit with a `Session: ID` trailer.",
  example: 'waymark session open --agent claude-code --prompt "Add retries to the uploader"',
  async run({ workspace, flags, terminal }) {
    const prompt = await textOrInput(flags.prompt, terminal);
    const opened = await openSession(workspace, { ...flags, prompt });
    terminal.show(opened, flags.json, ({ session }) => session);
  },
});
