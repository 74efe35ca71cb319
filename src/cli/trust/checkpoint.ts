import { checkpoint } from "../../verbs/trust/entries.ts";
import { command } from "../command.ts";
import { cosigned, quorumFlags, quorumWorkspace } from "./keys.ts";

export default command({
  args: "[REPO]",
  flags: quorumFlags,
  details: "Under maxTrustAgeSeconds, writes are refused once the newest checkpoint is older.",
  example: "waymark hub checkpoint project --key ~/.ssh/hub",
  async run(call) {
    using workspace = quorumWorkspace(call);
    const { records } = await checkpoint(workspace, cosigned(call));
    call.terminal.print(records[0].id);
  },
});
