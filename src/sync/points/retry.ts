import { failure, refusal } from "../../errors.ts";
import type { RefUpdate } from "../../git/refs/store.ts";
import { MAX_PUSH_ATTEMPTS } from "../../point/limits.ts";
import type { Transport } from "../../transport/transport.ts";
import { backOff } from "../backoff.ts";

const FIRST_WAIT_MS = 50;
const LONGEST_WAIT_MS = 3000;

/** Pushes what `prepare` gives, atomically, and starts over whenever the remote moved first. */
export async function pushUntilSettled<T extends { readonly updates: readonly RefUpdate[] }>(
  transport: Transport,
  prepare: () => Promise<T>,
): Promise<T> {
  for (let attempt = 1; attempt <= MAX_PUSH_ATTEMPTS; attempt++) {
    const prepared = await prepare();
    const updates = prepared.updates.filter(({ from, to }) => from !== to);
    const results = updates.length > 0 ? await transport.push(updates, { atomic: true }) : [];
    const failed = results.filter(({ status }) => status !== "ok");
    if (failed.length === 0) return prepared;
    if (!failed.some(({ status }) => status === "stale")) {
      const { refused = failed } = Object.groupBy(failed, ({ status }) => status);
      const reasons = refused.map(({ update, reason }) => `${update.name}: ${reason}`);
      throw refusal(`${transport.name} refused the push, and nothing moved\n${reasons.join("\n")}`);
    }
    await backOff(attempt, FIRST_WAIT_MS, LONGEST_WAIT_MS);
  }
  throw failure(
    `${transport.name} moved during each of ${MAX_PUSH_ATTEMPTS} attempts to push`,
    "try again; nothing was lost",
  );
}
