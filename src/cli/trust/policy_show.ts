import { showPolicy } from "../../verbs/trust/policy.ts";
import { json } from "../flags.ts";
import { hubCommand, readFlags, showEither } from "../hub_flags.ts";
import { describePolicy } from "./describe_policy.ts";

export default hubCommand({
  flags: { ...readFlags, json },
  example: "waymark hub policy show project --json > policy.json",
  async run({ workspace, flags, terminal }) {
    showEither(terminal, flags.json, await showPolicy(workspace), describePolicy);
  },
});
