import { closePull } from "../../verbs/pull/propose.ts";
import { logCommand } from "../hub_flags.ts";
import { pullFlags } from "./flags.ts";

export default logCommand("pr", {
  flags: pullFlags,
  example: "waymark pr close 0194f59d",
  async run({ workspace, id }) {
    await closePull(workspace, id);
  },
});
