import { type Run, runJournal, stillFailing } from "../../verbs/serve/wake_runs.ts";
import { planPass } from "../../wake/plan.ts";
import { command } from "../command.ts";
import { count, json, withDefault } from "../flags.ts";
import { root, workspaceFor } from "../hub_flags.ts";
import { bold, dim, green, red } from "../style.ts";
import { table } from "../table.ts";
import { ruledOf } from "./ruled.ts";

/** `--json` has all that was kept. */
const OUTPUT_LINES = 20;

export default command({
  args: "[REPO]",
  flags: { root, limit: withDefault(count("How many of the latest runs to show"), "10"), json },
  details: "The rules are those in wake.json now. A running server has those that it last read.",
  example: "waymark wake status project",
  async run(call) {
    const { flags, terminal } = call;
    using workspace = workspaceFor(call);
    const { rules: loaded } = ruledOf(workspace);
    const jobs = await planPass(workspace.hub, loaded.map(({ trigger }) => trigger));
    const kept = runJournal(workspace.repo).list();

    const rules = loaded.map(({ trigger, program }) => {
      const due = jobs.filter((job) => job.trigger === trigger).length;
      const { name, ref, on, concurrency } = trigger;
      const { path, timeoutSeconds } = program;
      return { name, ref, on, program: path, concurrency, timeoutSeconds, due };
    });
    const runs = kept.slice(0, flags.limit);
    terminal.show({ rules, runs, failing: stillFailing(kept) }, flags.json, () =>
      [
        table(
          ["RULE", "REF", "ON", "PROGRAM", "DUE"],
          rules.map((
            { name, ref, on, program, due },
          ) => [name, ref, on.join(",") || "*", program, `${due}`]),
        ),
        ...runs.length > 0 ? runs.map(describe) : ["Nothing has run yet."],
      ].join("\n\n"));
  },
});

function describe(run: Run): string {
  const colour = run.status === "succeeded" ? green : run.status === "running" ? dim : red;
  const status = colour(run.reason ? `${run.status} (${run.reason})` : run.status);
  const retry = run.retryAt ? `, retry at ${run.retryAt}` : "";
  const output = run.output.trimEnd().split("\n").filter(Boolean).map((line) => `  | ${line}`);
  return [
    `${bold(run.rule)} ${status}${retry}`,
    dim(`  ${run.startedAt} ${run.event} ${run.ref}`),
    ...output.slice(-OUTPUT_LINES),
  ].join("\n");
}
