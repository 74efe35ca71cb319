import { commentOnPull } from "../../verbs/pull/threads.ts";
import { command } from "../command.ts";
import { choice, count, required, text } from "../flags.ts";
import { textOrInput } from "../hub_flags.ts";
import { args, onPull, pullFlags } from "./target.ts";

export default command({
  args,
  flags: {
    body: required(text("TEXT", "What to say; - reads stdin")),
    path: text("PATH", "The file that it is about"),
    line: count("The line of that file"),
    side: choice(["old", "new"], "The side of the diff that the line is on (default: new)"),
    ...pullFlags,
  },
  details: "Prints the thread's id.",
  example: "waymark pr comment 0194f59d --path src/retry.ts --line 42 --body 'Why five?'",
  async run(call) {
    const comment = { ...call.flags, body: await textOrInput(call.flags.body, call.terminal) };
    call.terminal.print(
      await onPull(call, (workspace, id) => commentOnPull(workspace, id, comment)),
    );
  },
});
