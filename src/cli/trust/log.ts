import { short } from "../../git/hash.ts";
import { type TrustEntry, trustLog } from "../../verbs/trust/members.ts";
import { count, json } from "../flags.ts";
import { hubCommand, readFlags } from "../hub_flags.ts";
import { type Words, wordsFor } from "../hub_words.ts";
import { red } from "../style.ts";
import { table } from "../table.ts";

export default hubCommand({
  flags: { limit: count("Show only the newest N"), ...readFlags, json },
  example: "waymark hub log project --limit 20",
  async run({ workspace, flags: { limit, json }, terminal }) {
    const { items } = await trustLog(workspace, { limit, order: "newest" });
    const words = await wordsFor(workspace.hub);
    terminal.show(items.toReversed(), json, (entries) =>
      table(
        ["COMMIT", "WHEN (UTC)", "BY", "WHAT"],
        entries.map((entry) => [
          short(entry.commit),
          entry.at?.slice(0, 16).replace("T", " ") ?? "",
          entry.signers.map(words.who).join(", "),
          describe(entry, words) + (entry.reason ? red(` (ignored: ${entry.reason})`) : ""),
        ]),
      ));
  },
});

function describe({ event, status }: TrustEntry, { who }: Words): string {
  switch (event?.type) {
    case "trust.grant": {
      const until = event.expiresAt ? ` until ${event.expiresAt.slice(0, 10)}` : "";
      return `grant ${event.capabilities} to ${who(event.subject)}${until}`;
    }
    case "trust.revoke":
      return `revoke ${who(event.subject)} (${event.reason})`;
    case "trust.root-change":
      return `roots: ${event.threshold} of ${event.rootKeys.length}`;
    case "trust.checkpoint":
      return "checkpoint";
    default:
      return status;
  }
}
