/** Who is in the fleet: what each may do, and what wakes it. */

const CODER = "repo.read,source.push,hub.create-pr,hub.session,hub.task";

export const AGENTS: readonly string[] = ["claude", "codex", "gemini"];

/** Every key but the operator's, which holds `repo.admin`. */
export const GRANTS: Readonly<Record<string, string>> = {
  ...Object.fromEntries(AGENTS.map((agent) => [agent, CODER])),
  ci: "repo.read,hub.check:test",
  reviewer: "repo.read,hub.review,hub.approve",
};

/** The content of `wake.json`. `envOf` gives a member's home and key. */
export function wakeRules(envOf: (member: string) => Record<string, string>): object {
  const deno = [Deno.execPath(), "run", "--quiet", "--no-config", "--allow-all"];
  const rule = (name: string, script: string, on: readonly string[]): object => ({
    name,
    ref: "refs/hub/*",
    on,
    run: [...deno, `${import.meta.dirname}/roles/${script}.ts`, name],
    env: envOf(name),
    timeout: "5m",
  });
  return {
    rules: [
      ...AGENTS.map((agent) =>
        rule(agent, "agent", ["task.opened", "task.expired", "decision.resolved"])
      ),
      rule("ci", "ci", ["pr.opened", "pr.updated"]),
      rule("reviewer", "reviewer", ["check.completed", "decision.requested"]),
      rule("operator", "operator", ["review.submitted", "pr.merged"]),
      {
        name: "distiller",
        ref: "refs/hub/*",
        on: ["session.closed", "event.redacted"],
        run: ["waymark", "memory", "distill"],
        env: envOf("operator"),
      },
    ],
  };
}
