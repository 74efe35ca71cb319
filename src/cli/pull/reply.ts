import { replyInThread } from "../../verbs/pull/threads.ts";
import { required, text } from "../flags.ts";
import { logCommand, textOrInput } from "../hub_flags.ts";
import { pullFlags } from "./flags.ts";

export default logCommand("pr", {
  flags: {
    thread: required(text("ID", "The thread, as `pr show` lists it")),
    body: required(text("TEXT", "What to say; - reads stdin")),
    ...pullFlags,
  },
  example: "waymark pr reply 0194f59d --thread 0194f5a0 --body 'The gateway allows five.'",
  async run({ workspace, id, flags, terminal }) {
    const body = await textOrInput(flags.body, terminal);
    terminal.print(await replyInThread(workspace, id, { ...flags, body }));
  },
});
