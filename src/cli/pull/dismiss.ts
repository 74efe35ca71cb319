import { dismissReview } from "../../verbs/pull/review.ts";
import { command } from "../command.ts";
import { required, text } from "../flags.ts";
import { args, onPull, pullFlags } from "./target.ts";

export default command({
  args,
  flags: {
    review: required(text("ID", "The review, as `pr show` lists it")),
    reason: text("TEXT", "Why"),
    ...pullFlags,
  },
  example: "waymark pr dismiss 0194f59d --review 0194f5a1 --reason 'approved by mistake'",
  async run(call) {
    await onPull(call, (workspace, id) => dismissReview(workspace, id, call.flags));
  },
});
