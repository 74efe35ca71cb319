import { misuse } from "../../errors.ts";
import { AGENTS } from "../../harness/adapter.ts";
import { shellQuote } from "../../program.ts";
import {
  briefingOn,
  bytesOf,
  DEFAULT_BUDGET,
  eventLinesOf,
  resume,
  resumeInto,
} from "../../verbs/point/resume.ts";
import { scopeOf } from "../../verbs/point/scope.ts";
import { command } from "../command.ts";
import { choice, count, json } from "../flags.ts";
import { escapeControls } from "../style.ts";

export default command({
  args: "[POINT...]",
  flags: {
    format: choice(["markdown", "jsonl"], "A briefing for a model (the default), or every event"),
    budget: count(
      `The most tokens to use (default: ${DEFAULT_BUDGET}; five times that with --into)`,
    ),
    into: choice(
      AGENTS,
      "Write a conversation for this agent, and print the command that opens it",
    ),
    json,
  },
  details: "The Points become the parents of the next one saved here. In a fresh clone, the\n" +
    "remote's master is fetched.",
  example: "waymark point resume\nwaymark point resume origin/master --into codex",
  async run({ args, flags, context, terminal }) {
    if (flags.format === "jsonl" && (flags.into || flags.json)) {
      throw misuse("--format jsonl goes with neither --into nor --json", "choose one");
    }
    bytesOf(flags.budget);
    const scope = scopeOf(context);
    const tips = await resume(scope, args);
    if (flags.into) {
      const written = await resumeInto(scope, flags.into, tips, flags.budget);
      terminal.note(`wrote ${written.path}`);
      terminal.show(
        { tips, ...written },
        flags.json,
        () => written.command.map(shellQuote).join(" "),
      );
    } else if (flags.format === "jsonl") {
      for (const lines of eventLinesOf(scope, tips)) terminal.write(escapeControls(lines));
    } else {
      const briefing = briefingOn(scope, tips, flags.budget);
      terminal.show({ tips, briefing }, flags.json, () => briefing);
    }
  },
});
