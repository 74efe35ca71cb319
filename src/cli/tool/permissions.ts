import { RIGHTS } from "../../program.ts";
import { SCOPES } from "../../scopes.ts";
import { command } from "../command.ts";
import { COMMANDS } from "../commands.ts";
import { json } from "../flags.ts";
import { table } from "../table.ts";

/** Each worker's rights, from the function that grants them, with words in place of its values. */
const WORKERS = [
  {
    worker: "http",
    commands: ["serve"],
    does: "answers requests",
    may: SCOPES.http("the root folder", "its own port"),
  },
  {
    worker: "delivery",
    commands: ["serve"],
    does: "sends webhooks, and forwards to standing remotes",
    may: SCOPES.delivery(["repositories with webhooks or remotes"], ["their hosts"]),
  },
  {
    worker: "upkeep",
    commands: ["serve"],
    does: "compacts or checks one repository",
    may: SCOPES.upkeep("that repository"),
  },
  {
    worker: "dispatcher",
    commands: ["serve --wake", "wake"],
    does: "reads logs and decides which wake rules are due",
    may: SCOPES.dispatcher({ root: "the root folder or repository" }),
  },
  {
    worker: "runner",
    commands: ["serve --wake", "wake"],
    does: "starts the programs of wake rules",
    may: SCOPES.runner(["the programs in wake.json"]),
  },
];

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
    if (flags.json) return terminal.json({ ceiling: RIGHTS, commands, workers: WORKERS });

    const byCommand = commands.map((
      { command, rights },
    ) => [command, rights.join(", ") || "nothing"]);
    const byWorker = WORKERS.flatMap(({ worker, commands, may }) =>
      Object.entries(may).map(([right, scope], index) => [
        ...index === 0 ? [worker, commands.join(", ")] : ["", ""],
        `${right}: ${scope.join(", ")}`,
      ])
    );
    terminal.print(table(["COMMAND", "MAY"], byCommand));
    terminal.print(`\n${table(["WORKER", "OF", "MAY ONLY"], byWorker)}`);
  },
});
