import { RIGHTS } from "../../program.ts";
import { command } from "../command.ts";
import { COMMANDS } from "../commands.ts";
import { json } from "../flags.ts";
import { table } from "../table.ts";

export default command({
  flags: { json },
  details: "Every other right is revoked before a command's code loads, and Deno enforces that.\n" +
    "A program that a command starts has its user's full rights.",
  example: "waymark permissions --json",
  run({ flags, terminal }) {
    const commands = COMMANDS.map(({ name, needs }) => (
      { command: name, rights: RIGHTS.filter((right) => needs.includes(right)) }
    ));
    terminal.show({ ceiling: RIGHTS, commands }, flags.json, () =>
      table(
        ["COMMAND", "MAY"],
        commands.map(({ command, rights }) => [command, rights.join(", ") || "nothing"]),
      ));
  },
});
