/**
 * Stands in for a person: approves what has passed its check, and answers the agents'
 * questions.
 */
import type { Pull } from "../../../src/hub/kinds/pull.ts";
import type { Session } from "../../../src/hub/kinds/session.ts";
import { event, read, subject, waymark } from "./role.ts";

if (event === "decision.requested") {
  const { decisions } = await read<Session>(`session show ${subject}`);
  for (const { id, options } of decisions.filter(({ answer }) => answer === null)) {
    await waymark("session answer", { session: subject, decision: id, chose: options[0] });
  }
} else {
  const { head, state, approvals, headChecks } = await read<Pull>(`pr show ${subject}`);
  const passed = headChecks.some(({ status }) => status === "success");
  if (state === "open" && passed && approvals.length === 0) {
    await waymark(`pr review ${subject}`, {
      decision: "approve",
      head: head!,
      body: "Reads well.",
    });
  }
}
