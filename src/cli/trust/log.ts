import { short } from "../../git/hash.ts";
import { type TrustEntry, trustLog } from "../../verbs/trust/members.ts";
import { commentOf } from "../../verbs/trust/subject.ts";
import { command } from "../command.ts";
import { count, json } from "../flags.ts";
import { readFlags, workspaceFor } from "../hub_flags.ts";
import { red } from "../style.ts";
import { oneLine, table } from "../table.ts";
import { shortKey, shortTime } from "./names.ts";

export default command({
  args: "[REPO]",
  flags: { limit: count("Show only the newest N"), ...readFlags, json },
  example: "waymark hub log project --limit 20",
  async run(call) {
    const { flags: { limit, json }, terminal } = call;
    using workspace = workspaceFor(call);
    const { items } = await trustLog(workspace, { limit, order: "newest" });
    terminal.show(items.toReversed(), json, (entries) =>
      table(
        ["COMMIT", "WHEN", "BY", "WHAT"],
        entries.map((entry) => [
          short(entry.commit),
          shortTime(entry.at),
          entry.signers.map(shortKey).join(", "),
          describe(entry) + (entry.reason ? red(` (ignored: ${entry.reason})`) : ""),
        ]),
      ));
  },
});

function describe({ event, status }: TrustEntry): string {
  switch (event?.type) {
    case "trust.grant": {
      const name = oneLine(`${shortKey(event.subject)} ${commentOf(event.publicKey)}`, 60);
      const until = event.expiresAt ? ` until ${shortTime(event.expiresAt)}` : "";
      return `grant ${event.capabilities} to ${name}${until}`;
    }
    case "trust.revoke":
      return `revoke ${shortKey(event.subject)} (${event.reason})`;
    case "trust.root-change":
      return `roots: ${event.threshold} of ${event.rootKeys.length}`;
    case "trust.checkpoint":
      return "checkpoint";
    default:
      return status;
  }
}
