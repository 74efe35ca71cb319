import { failure, misuse } from "../../errors.ts";
import type { Run } from "../../verbs/serve/wake_runs.ts";
import type { Workspace } from "../../verbs/workspace.ts";
import { idleRules } from "../../wake/idle_rules.ts";
import { isAtRest, planPass } from "../../wake/plan.ts";
import { type Ruled, WakeSupervisor } from "../../wake/supervisor.ts";
import { command } from "../command.ts";
import { duration, json, toggle, withDefault, withLetter } from "../flags.ts";
import { readFlags, workspaceFor } from "../hub_flags.ts";
import type { Terminal } from "../terminal.ts";
import { reachOf, ruledOf } from "./ruled.ts";
import { interruption } from "./signals.ts";
import { describeRun } from "./waking.ts";

export default command({
  args: "[REPO]",
  flags: {
    ...readFlags,
    dryRun: withLetter("n", toggle("Say what would run, and run nothing")),
    watch: toggle("Keep going, and in a clone sync with its remote between passes"),
    interval: withDefault(duration("How often --watch syncs"), "30s"),
    json,
  },
  details: "The rules are in wake.json, in the repository's git directory.",
  example: "waymark wake project --dry-run\nwaymark wake --watch --interval 1m",
  async run(call) {
    const { flags, terminal } = call;
    if (flags.watch && (flags.dryRun || flags.json)) {
      throw misuse("--watch goes with neither --dry-run nor --json");
    }
    using workspace = workspaceFor(call);
    const ruled = ruledOf(workspace);
    if (flags.watch) {
      const { watch } = await import("./wake_watch.ts");
      return await watch(workspace, ruled, flags.interval, terminal);
    }
    Deno.permissions.revokeSync({ name: "net" });
    await (flags.dryRun ? dryRun : pass)(workspace, ruled, flags.json, terminal);
  },
});

async function dryRun(
  { hub }: Workspace,
  { rules }: Ruled,
  asJson: boolean,
  terminal: Terminal,
): Promise<void> {
  Deno.permissions.revokeSync({ name: "run" });
  const jobs = await planPass(hub, rules.map(({ trigger }) => trigger));
  const due = jobs.map(({ trigger, event: { ref, type, commit } }) => (
    { rule: trigger.name, event: type, ref, commit }
  ));
  terminal.show(due, asJson, () =>
    [
      ...due.map(({ rule, event, ref, commit }) => `${rule} on ${event} ${ref} ${commit}`),
      `${due.length} would run`,
    ].join("\n"));
}

async function pass(
  { repo, hub, context }: Workspace,
  ruled: Ruled,
  asJson: boolean,
  terminal: Terminal,
): Promise<void> {
  const counts = { ran: 0, failed: 0 };
  const showCounts = (): void =>
    terminal.show(counts, asJson, ({ ran, failed }) => `${ran} run, ${failed} failed`);
  // Starting the workers is most of the cost, and a timer's pass seldom needs them.
  const triggers = ruled.rules.map(({ trigger }) => trigger);
  if (isAtRest(hub, triggers)) {
    for (const sentence of idleRules(hub, triggers)) context.warn(sentence);
    return showCounts();
  }

  function show(run: Run): void {
    counts.ran += 1;
    if (run.output !== "" && !asJson) terminal.print(run.output);
    if (run.status === "succeeded") return;
    counts.failed += 1;
    context.warn(describeRun(run));
  }
  const supervisor = new WakeSupervisor(reachOf(repo), context, show);
  const problems = await Promise.race([supervisor.apply([ruled], { once: true }), interruption()])
    .finally(() => supervisor.stop());

  showCounts();
  if (counts.failed > 0 || problems !== 0) {
    throw failure("some events are still due", "the next `waymark wake` tries them again");
  }
}
