import { prepareCommit } from "../../point/handshake.ts";
import { counted } from "../../text.ts";
import { underOwnRules } from "../../verbs/point/own_rules.ts";
import { scopeOf } from "../../verbs/point/scope.ts";
import { command } from "../command.ts";
import { required } from "../flags.ts";
import { conversationFlags, sessionFlag, transcriptOf } from "./session_flags.ts";

export default command({
  flags: { session: required(sessionFlag), ...conversationFlags },
  details: "Run it after staging and before `git commit`. Only a commit of that same tree, on\n" +
    "that same HEAD, gets the Point.",
  example: "waymark point _prepare-commit --session conversation.jsonl",
  async run({ flags, context, terminal }) {
    const paths = [await transcriptOf(flags.session, terminal)];
    const { repo } = scopeOf(context);
    const from = await underOwnRules(repo, { paths, agent: flags.agent, session: flags.sessionId });
    const { events, masked } = prepareCommit(repo, context, from, flags);
    terminal.note(`prepared ${counted(events, "event")}; masked ${counted(masked, "secret")}`);
  },
});
