import { runHook } from "../../capture/hooks/run.ts";
import { MAX_PAYLOAD_BYTES } from "../../capture/limits.ts";
import { findRepository } from "../../git/discover.ts";
import { command } from "../command.ts";

export default command({
  args: "HOOK [ARGUMENT]",
  details:
    "`enable` wires this in. HOOK is an agent, whose event comes on stdin, or a git hook.\n" +
    "A failure is reported and kept for `doctor`, and the exit code is still 0.",
  example: "waymark _hook post-commit",
  async run({ args: [hook, argument], context, terminal }) {
    using repo = findRepository(context.cwd, context.env);
    const input = (): Promise<Uint8Array> => terminal.input(MAX_PAYLOAD_BYTES);
    const answer = await runHook(repo, context, hook, { argument, input });
    if (answer) terminal.json(answer);
  },
});
