import { RIGHTS } from "../../program.ts";
import { WORKER_SCOPES } from "../../server/scopes.ts";
import { command } from "../command.ts";
import { COMMANDS } from "../commands.ts";
import { json } from "../flags.ts";
import { table } from "../table.ts";

export default command({
  flags: { json },
  details: "Every other right is revoked before a command runs, and Deno enforces that.\n" +
    "`serve` and `wake` hand theirs to scoped workers. A program that a command starts has its\n" +
    "user's full rights.",
  example: "waymark permissions --json",
  run({ flags, terminal }) {
    const commands = COMMANDS.map(({ name, needs }) => (
      { command: name, rights: RIGHTS.filter((right) => needs.includes(right)) }
    ));
    if (flags.json) return terminal.json({ ceiling: RIGHTS, commands, workers: WORKER_SCOPES });

    const byCommand = commands.map((
      { command, rights },
    ) => [command, rights.join(", ") || "nothing"]);
    const byWorker = WORKER_SCOPES.flatMap(({ worker, commands, may }) =>
      Object.entries(may).map(([right, scope], index) => [
        ...index === 0 ? [worker, commands.join(", ")] : ["", ""],
        `${right}: ${scope.join(", ")}`,
      ])
    );
    terminal.print(table(["COMMAND", "MAY"], byCommand));
    terminal.print(`\n${table(["WORKER", "OF", "MAY ONLY"], byWorker)}`);
  },
});
