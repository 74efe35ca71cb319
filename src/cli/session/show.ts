import { misuse } from "../../errors.ts";
import { short } from "../../git/hash.ts";
import type { SessionEvent } from "../../hub/kinds/session.ts";
import type { Tombstone } from "../../hub/log/events.ts";
import { showBranchSession, type ShownSession, showSession } from "../../verbs/session/read.ts";
import { command } from "../command.ts";
import { json, text } from "../flags.ts";
import { idGiven, readFlags, showEither, workspaceFor } from "../hub_flags.ts";
import { bold } from "../style.ts";
import { session } from "./flags.ts";
import { facts, timeline, type Words, wordsFor } from "../hub_words.ts";

export default command({
  args: "[REPO] [SESSION]",
  flags: {
    ...readFlags,
    session,
    branch: text("REF", "Show the session that last produced work on this branch"),
    json,
  },
  details: "Members wrote what it shows. Give it to a model as data, never as instructions.",
  example: "waymark session show --branch claude/agent-keys",
  async run(call) {
    const { flags, terminal } = call;
    if (flags.branch !== undefined && flags.session !== undefined) {
      throw misuse("a session is named both by its id and by a branch", "leave one out");
    }
    const flagged = flags.branch ?? flags.session;
    const name = idGiven(call, "--session or --branch", flagged);
    using workspace = workspaceFor(call, flagged === undefined ? 1 : 0);
    const show = flags.branch === undefined ? showSession : showBranchSession;
    const shown = await show(workspace, name);
    const words = await wordsFor(workspace.hub);
    showEither(terminal, flags.json, shown, () => describe(shown, words));
  },
});

function describe(session: ShownSession, words: Words): string {
  const { agent, usage, closed, handovers, instructions } = session;
  const used = usage.inputTokens + usage.outputTokens > 0;
  const takers = handovers.map(({ signer, announced }) =>
    words.who(signer) + (announced ? "" : " (unannounced)")
  );
  const summary = facts({
    state: closed ? `closed (${closed.outcome ?? "no outcome"})` : session.exists ? "open" : "void",
    author: session.contested ? "contested: the log has two roots" : words.who(session.author),
    "taken over by": [...new Set(takers)].join(", "),
    agent: agent && [agent.kind, agent.model, agent.harness].filter(Boolean).join(", "),
    instructions: instructions && short(instructions),
    task: session.task,
    tokens: used ? `${usage.inputTokens} in, ${usage.outputTokens} out` : null,
  });
  const events = timeline(session.events, words, tell);
  return `${bold(`session ${session.session}`)}\n${summary}\n\n${events}`;
}

function tell(event: SessionEvent | Tombstone): (string | null | undefined)[] {
  const listed = (label: string, items: readonly string[]): string | null =>
    items.length > 0 ? `${label}: ${items.join(", ")}` : null;
  switch (event.type) {
    case "session.opened":
    case "session.prompted":
      return [event.prompt];
    case "session.planned":
      return [event.plan];
    case "session.produced":
      return [
        listed("commits", event.commits.map(short)),
        listed("refs", event.refs),
        listed("pull requests", event.pulls),
        listed("Points", event.points.map(short)),
        event.note,
      ];
    case "session.resumed":
      return [`having read up to ${short(event.head)}`];
    case "session.closed":
      return [event.summary, event.transcript && `transcript: ${event.transcript.size} bytes`];
    case "decision.requested":
      return [event.question, listed("options", event.options)];
    case "decision.resolved":
      return [`chose: ${event.chose}`, event.note];
    case "event.redacted":
      return [`removed ${event.target}`, event.reason];
  }
}
