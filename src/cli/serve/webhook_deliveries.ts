import * as z from "zod/mini";
import { oneLine } from "../../text.ts";
import { deliveryJournal, deliverySchema } from "../../verbs/serve/deliveries.ts";
import { command } from "../command.ts";
import { json } from "../flags.ts";
import { showEither } from "../hub_flags.ts";
import { table } from "../table.ts";
import { onTarget, targetFlags } from "./webhook_target.ts";

export default command({
  args: "[REPO]",
  flags: { ...targetFlags, json },
  example: "waymark webhook deliveries project",
  async run(call) {
    const deliveries = await onTarget(call, 0, {
      local: (repo) => deliveryJournal(repo).list(),
      method: "GET",
      path: "/deliveries",
      answer: z.array(deliverySchema),
    });
    const rows = deliveries.map((
      { at, webhook, attempt, outcome, status, error },
    ) => [at, webhook, `${attempt}`, outcome, oneLine(`${status ?? ""} ${error ?? ""}`, 80)]);
    const shown = rows.length > 0
      ? table(["TIME", "WEBHOOK", "ATTEMPT", "OUTCOME", "ANSWER"], rows)
      : "No deliveries yet. `waymark serve` sends them.";
    showEither(call.terminal, call.flags.json, deliveries, () => shown);
  },
});
