import { reopenPull } from "../../verbs/pull/propose.ts";
import { command } from "../command.ts";
import { args, onPull, pullFlags } from "./target.ts";

export default command({
  args,
  flags: pullFlags,
  example: "waymark pr reopen 0194f59d",
  async run(call) {
    await onPull(call, reopenPull);
  },
});
