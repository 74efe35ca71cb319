import { grant } from "../../verbs/trust/grant.ts";
import { duration, json, list, required, text, withLetter } from "../flags.ts";
import { hubCommand } from "../hub_flags.ts";
import { cosigned, quorumFlags } from "./keys.ts";

export default hubCommand({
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
  async run({ workspace, flags, terminal }) {
    const terms = { ...flags, ...cosigned(flags), capabilities: flags.capability };
    const granted = await grant(workspace, terms);
    terminal.show(
      granted,
      flags.json,
      () => `Granted ${granted.capabilities} to ${granted.subject}`,
    );
  },
});
