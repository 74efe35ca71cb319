import { replyInThread } from "../../verbs/pull/threads.ts";
import { command } from "../command.ts";
import { required, text } from "../flags.ts";
import { textOrInput } from "../hub_flags.ts";
import { args, onPull, pullFlags } from "./target.ts";

export default command({
  args,
  flags: {
    thread: required(text("ID", "The thread, as `pr show` lists it")),
    body: required(text("TEXT", "What to say; - reads stdin")),
    ...pullFlags,
  },
  example: "waymark pr reply 0194f59d --thread 0194f5a0 --body 'The gateway allows five.'",
  async run(call) {
    const reply = { ...call.flags, body: await textOrInput(call.flags.body, call.terminal) };
    call.terminal.print(await onPull(call, (workspace, id) => replyInThread(workspace, id, reply)));
  },
});
