import { checkpoint } from "../../verbs/trust/entries.ts";
import { hubCommand } from "../hub_flags.ts";
import { cosigned, quorumFlags } from "./keys.ts";

export default hubCommand({
  flags: quorumFlags,
  details: "Under maxTrustAgeSeconds, writes are refused once the newest checkpoint is older.",
  example: "waymark hub checkpoint project --key ~/.ssh/hub",
  async run({ workspace, flags, terminal }) {
    const { records } = await checkpoint(workspace, cosigned(flags));
    terminal.print(records[0].id);
  },
});
