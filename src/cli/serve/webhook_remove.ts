import { removeWebhook, webhookSchema } from "../../verbs/serve/webhooks.ts";
import { command } from "../command.ts";
import { onTarget, targetFlags } from "./webhook_target.ts";

export default command({
  args: "[REPO] ID",
  flags: targetFlags,
  details: "What it had yet to be sent is dropped.",
  example: "waymark webhook remove project 0198f2aa",
  async run(call) {
    const id = call.args.at(-1)!;
    await onTarget(call, 1, {
      local: (repo) => removeWebhook(repo, id),
      method: "DELETE",
      path: `/${encodeURIComponent(id)}`,
      answer: webhookSchema,
    });
  },
});
