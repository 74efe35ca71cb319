import { commentOnPull } from "../../verbs/pull/threads.ts";
import { choice, count, required, text } from "../flags.ts";
import { logCommand, textOrInput } from "../hub_flags.ts";
import { pullFlags } from "./flags.ts";

export default logCommand("pr", {
  flags: {
    body: required(text("TEXT", "What to say; - reads stdin")),
    path: text("PATH", "The file that it is about"),
    line: count("The line of that file"),
    side: choice(["old", "new"], "The side of the diff that the line is on (default: new)"),
    ...pullFlags,
  },
  details: "Prints the thread's id.",
  example: "waymark pr comment 0194f59d --path src/retry.ts --line 42 --body 'Why five?'",
  async run({ workspace, id, flags, terminal }) {
    const body = await textOrInput(flags.body, terminal);
    terminal.print(await commentOnPull(workspace, id, { ...flags, body }));
  },
});
