import { messageOf } from "../errors.ts";
import type { Hub } from "../hub/hub.ts";
import { findDue, type Job, logsToRead } from "./due.ts";
import { idleRules } from "./idle_rules.ts";
import { Ledger } from "./ledger.ts";
import type { Trigger } from "./rule.ts";

/** Whether the bookmarks show that a pass would have nothing to do. This reads no event. */
export function isAtRest(hub: Hub, triggers: readonly Trigger[]): boolean {
  let damaged = false;
  const ledger = new Ledger(hub.repo, () => damaged = true);
  return !damaged && logsToRead(hub, ledger, triggers).length === 0;
}

/** The jobs that a pass would start now. It starts none, and moves no bookmark. */
export async function planPass(hub: Hub, triggers: readonly Trigger[]): Promise<Job[]> {
  const { warn } = hub.context;
  const ledger = new Ledger(hub.repo, warn);
  idleRules(hub, triggers).forEach((sentence) => warn(sentence));
  const jobs: Job[] = [];
  for (const ref of logsToRead(hub, ledger, triggers)) {
    try {
      const due = await findDue(hub, ledger, triggers, ref);
      due?.notices.forEach((notice) => warn(notice));
      jobs.push(...due?.jobs ?? []);
    } catch (error) {
      warn(`${ref} could not be read: ${messageOf(error)}`);
    }
  }
  return jobs;
}
