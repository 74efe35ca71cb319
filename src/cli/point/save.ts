import { misuse } from "../../errors.ts";
import { saveConversation } from "../../verbs/point/save.ts";
import { scopeOf } from "../../verbs/point/scope.ts";
import { command } from "../command.ts";
import { json, repeated, text, toggle } from "../flags.ts";
import { conversationFlags, sessionFlag, transcriptOf } from "./session_flags.ts";
import { describeSaved } from "./words.ts";

export default command({
  flags: {
    session: sessionFlag,
    ...conversationFlags,
    branch: text("NAME", "The Point Branch to advance (default: the current one)"),
    detach: toggle("Advance no branch"),
    parent: repeated(text("POINT", "A parent, in place of the active ones")),
    json,
  },
  details: "With no --session, this saves the conversation of the agent that runs it, or else\n" +
    "this folder's newest. Secrets are masked first, and no event is saved twice.",
  example: 'waymark point save --title "Bounded retry intent"',
  async run({ flags, context, terminal }) {
    if (flags.detach && flags.branch !== undefined) {
      throw misuse("--branch and --detach cannot both be given", "choose one");
    }
    const saved = await saveConversation(scopeOf(context), {
      transcript: flags.session && await transcriptOf(flags.session, terminal),
      agent: flags.agent,
      session: flags.sessionId,
      title: flags.title,
      branch: flags.detach ? null : flags.branch,
      parents: flags.parent.length > 0 ? flags.parent : undefined,
    });
    terminal.note(saved.point ? describeSaved(saved) : "nothing new to save");
    if (flags.json) terminal.json(saved);
    else if (saved.point) terminal.print(saved.point);
  },
});
