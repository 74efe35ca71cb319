import type { Context } from "../../context.ts";
import { messageOf, WaymarkError } from "../../errors.ts";
import type { Reach } from "../../scopes.ts";
import type { Run } from "../../verbs/serve/wake_runs.ts";
import { loadRules, type RulesPlace } from "../../wake/load.ts";
import { type Ruled, WakeSupervisor } from "../../wake/supervisor.ts";
import type { Terminal } from "../terminal.ts";
import { onHangUp } from "./signals.ts";

export interface Waking {
  readonly supervisor: WakeSupervisor;
  /** Resolves once the first rules are in force. */
  readonly ready: Promise<unknown>;
}

/** One line on how a run ended. */
export function describeRun({ rule, event, ref, status, reason }: Run): string {
  return `${rule} ${status}${reason ? ` (${reason})` : ""} on ${event} ${ref}`;
}

/**
 * Dispatches until it is stopped. Rules are read now and on SIGHUP, and never because a file
 * changed: the HTTP worker can write there, and must not be able to choose a program.
 */
export function keepWaking(
  reach: Reach,
  repositories: () => readonly (RulesPlace & { readonly name: string })[],
  context: Context,
  terminal: Terminal,
): Waking {
  const supervisor = new WakeSupervisor(reach, context, (run, repository) => {
    terminal.note(`wake ${repository}: ${describeRun(run)}`);
  });

  const inForce = new Map<string, Ruled>();
  function load(): Promise<unknown> {
    const places = repositories();
    const before = new Map(inForce);
    for (const [name, ruled] of inForce) inForce.set(name, { ...ruled, rules: [] });
    for (const place of places) {
      const { name, commonDir: gitDir } = place;
      try {
        const rules = loadRules(place, context.env);
        if (rules) inForce.set(name, { name, gitDir, rules });
      } catch (error) {
        const kept = before.get(name);
        if (kept) inForce.set(name, kept);
        const next = kept ? "its last good rules stay in force" : "it wakes nothing until SIGHUP";
        const hint = error instanceof WaymarkError && error.hint ? `\nhint: ${error.hint}` : "";
        context.warn(`wake ${name}: ${messageOf(error)}; ${next}${hint}`);
      }
    }
    const applied = supervisor.apply([...inForce.values()], { once: false });
    const count = [...inForce.values()].flatMap(({ rules }) => rules).length;
    terminal.note(`wake: ${count} rule(s) in force`);
    return applied;
  }

  const ready = load();
  onHangUp(() =>
    Promise.try(load).catch((error) =>
      context.warn(`wake: ${messageOf(error)}; the rules stay as they were`)
    )
  );
  return { supervisor, ready };
}
