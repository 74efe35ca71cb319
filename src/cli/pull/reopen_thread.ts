import { settleThread } from "../../verbs/pull/threads.ts";
import { required, text } from "../flags.ts";
import { logCommand } from "../hub_flags.ts";
import { pullFlags } from "./flags.ts";

export default logCommand("pr", {
  flags: {
    thread: required(text("ID", "The thread, as `pr show` lists it")),
    ...pullFlags,
  },
  example: "waymark pr reopen-thread 0194f59d --thread 0194f5a0",
  async run({ workspace, id, flags }) {
    await settleThread(workspace, id, { thread: flags.thread, resolved: false });
  },
});
