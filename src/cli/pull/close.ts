import { closePull } from "../../verbs/pull/propose.ts";
import { command } from "../command.ts";
import { args, onPull, pullFlags } from "./target.ts";

export default command({
  args,
  flags: pullFlags,
  example: "waymark pr close 0194f59d",
  async run(call) {
    await onPull(call, closePull);
  },
});
