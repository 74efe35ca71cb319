import * as z from "zod/mini";
import { listWebhooks, webhookSchema } from "../../verbs/serve/webhooks.ts";
import { command } from "../command.ts";
import { json } from "../flags.ts";
import { showEither } from "../hub_flags.ts";
import { table } from "../table.ts";
import { onTarget, targetFlags } from "./webhook_target.ts";

const NONE = "No webhooks. Add one with `waymark webhook add URL --secret -`.";

export default command({
  args: "[REPO]",
  flags: { ...targetFlags, json },
  example: "waymark webhook list project",
  async run(call) {
    const webhooks = await onTarget(call, 0, {
      local: listWebhooks,
      method: "GET",
      path: "",
      answer: z.array(webhookSchema),
    });
    const rows = webhooks.map(({ id, url, created_at }) => [id, url, created_at]);
    const shown = rows.length > 0 ? table(["ID", "URL", "ADDED"], rows) : NONE;
    showEither(call.terminal, call.flags.json, webhooks, () => shown);
  },
});
