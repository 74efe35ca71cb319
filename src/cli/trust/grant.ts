import { grant } from "../../verbs/trust/grant.ts";
import { command } from "../command.ts";
import { duration, json, list, required, text, withLetter } from "../flags.ts";
import { cosigned, quorumFlags, quorumWorkspace } from "./keys.ts";

export default command({
  args: "[REPO]",
  flags: {
    subject: required(text("PUB", "The key's public half, or a member's fingerprint")),
    capability: withLetter("c", required(list(text("LIST", "All that the key is to hold")))),
    expiresIn: duration("How long the grant lasts (default, and 0: for ever)"),
    ...quorumFlags,
    json,
  },
  details: "A new grant replaces the key's last one, so it also renews, widens or narrows it.",
  example: "waymark hub grant project --subject claude.pub " +
    "--capability repo.read,source.push,hub.session --expires-in 90d",
  async run(call) {
    const { flags: { subject, capability: capabilities, expiresIn, json }, terminal } = call;
    using workspace = quorumWorkspace(call);
    const granted = await grant(workspace, { ...cosigned(call), subject, capabilities, expiresIn });
    terminal.show(granted, json, () => `Granted ${granted.capabilities} to ${granted.subject}`);
  },
});
