import { settleThread } from "../../verbs/pull/threads.ts";
import { command } from "../command.ts";
import { required, text } from "../flags.ts";
import { args, onPull, pullFlags } from "./target.ts";

export default command({
  args,
  flags: {
    thread: required(text("ID", "The thread, as `pr show` lists it")),
    ...pullFlags,
  },
  example: "waymark pr resolve 0194f59d --thread 0194f5a0",
  async run(call) {
    const { thread } = call.flags;
    await onPull(call, (workspace, id) => settleThread(workspace, id, { thread, resolved: true }));
  },
});
