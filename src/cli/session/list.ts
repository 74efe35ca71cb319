import type { SessionSummary } from "../../hub/index/entries.ts";
import { oneLine } from "../../text.ts";
import { requireTrust } from "../../verbs/lookup.ts";
import { listSessions } from "../../verbs/session/read.ts";
import { findMember } from "../../verbs/trust/subject.ts";
import { count, json, text } from "../flags.ts";
import { hubCommand, readFlags, showEither } from "../hub_flags.ts";
import { dim, yellow } from "../style.ts";
import { table } from "../table.ts";
import { wordsFor } from "../hub_words.ts";

export default hubCommand({
  flags: {
    ...readFlags,
    branch: text("REF", "Only those that produced work on this branch"),
    commit: text("REV", "Only those that produced this commit"),
    pull: text("ID", "Only those that name this pull request"),
    task: text("ID", "Only those that were opened for this task"),
    signer: text("KEY", "Only those that this fingerprint or key file opened or resumed"),
    limit: count("Only this many of the newest"),
    json,
  },
  example: "waymark session list --branch main --limit 10",
  async run({ workspace, flags, context, terminal }) {
    const trust = await requireTrust(workspace);
    const signer = flags.signer && findMember(trust, flags.signer, context).fingerprint;
    const { items } = await listSessions(workspace, { ...flags, signer, order: "newest" });
    const sessions = items.toReversed();
    const { who, when } = await wordsFor(workspace.hub);
    showEither(terminal, flags.json, sessions, () => {
      if (sessions.length === 0) return "No sessions. `waymark session open` begins one.";
      const rows = sessions.map((session) => [
        session.session,
        stateOf(session),
        who(session.author),
        when(session.updatedAt),
        `${session.commits}`,
        oneLine(session.title, 50),
      ]);
      return table(["SESSION", "STATE", "AUTHOR", "UPDATED", "COMMITS", "PROMPT"], rows);
    });
  },
});

function stateOf({ decisions, closed }: SessionSummary): string {
  if (decisions.open > 0) return yellow("asking");
  return closed ? dim("closed") : "open";
}
