import { misuse } from "../../errors.ts";
import { command } from "../command.ts";
import { setUp, setupFlags } from "./setup.ts";

export default command({
  flags: setupFlags,
  details: "Each commit that an agent makes then gets a Session: trailer and a Point.\n" +
    "No tracked file changes without --shared. It can be run again, and `disable` undoes it.",
  example: "waymark enable\nwaymark enable --agent claude --key ~/.ssh/agent-claude",
  async run(call) {
    const { key, repoId } = call.flags;
    if (key === undefined && repoId !== undefined) {
      throw misuse(
        "--repo-id is checked only with a key",
        "add --key FILE, or run `waymark session enable`",
      );
    }
    await setUp(call, key === undefined ? undefined : { key, hub: null });
  },
});
