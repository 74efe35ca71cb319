import { showPolicy } from "../../verbs/trust/policy.ts";
import { command } from "../command.ts";
import { json } from "../flags.ts";
import { readFlags, showEither, workspaceFor } from "../hub_flags.ts";
import { describePolicy } from "./describe_policy.ts";

export default command({
  args: "[REPO]",
  flags: { ...readFlags, json },
  example: "waymark hub policy show project --json > policy.json",
  async run(call) {
    using workspace = workspaceFor(call);
    showEither(call.terminal, call.flags.json, await showPolicy(workspace), describePolicy);
  },
});
