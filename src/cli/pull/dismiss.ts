import { dismissReview } from "../../verbs/pull/review.ts";
import { required, text } from "../flags.ts";
import { logCommand } from "../hub_flags.ts";
import { pullFlags } from "./flags.ts";

export default logCommand("pr", {
  flags: {
    review: required(text("ID", "The review, as `pr show` lists it")),
    reason: text("TEXT", "Why"),
    ...pullFlags,
  },
  example: "waymark pr dismiss 0194f59d --review 0194f5a1 --reason 'approved by mistake'",
  async run({ workspace, id, flags }) {
    await dismissReview(workspace, id, flags);
  },
});
