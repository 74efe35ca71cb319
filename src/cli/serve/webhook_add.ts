import { addWebhook, webhookSchema } from "../../verbs/serve/webhooks.ts";
import { command } from "../command.ts";
import { json, required, text } from "../flags.ts";
import { showEither, textOrInput } from "../hub_flags.ts";
import { onTarget, targetFlags } from "./webhook_target.ts";

export default command({
  args: "[REPO] URL",
  flags: {
    ...targetFlags,
    secret: required(text("SECRET", "What deliveries are signed with; - reads it from stdin")),
    json,
  },
  example: "waymark webhook add project https://ci.example.com/hook --secret - < secret.txt",
  async run(call) {
    const { args, flags, context, terminal } = call;
    const body = { url: args.at(-1)!, secret: await textOrInput(flags.secret, terminal) };
    const webhook = await onTarget(call, 1, {
      local: (repo) => addWebhook(repo, body, context.now()),
      method: "POST",
      path: "",
      body,
      answer: webhookSchema,
    });
    showEither(terminal, flags.json, webhook, ({ id }) => id);
  },
});
