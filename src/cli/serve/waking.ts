import type { Context } from "../../context.ts";
import { hintOf, messageOf } from "../../errors.ts";
import type { Reach } from "../../scopes.ts";
import type { Run } from "../../verbs/serve/wake_runs.ts";
import { loadRules, type RulesPlace } from "../../wake/load.ts";
import { type Ruled, WakeSupervisor } from "../../wake/supervisor.ts";
import type { Terminal } from "../terminal.ts";
import { onHangUp } from "./signals.ts";

type NamedPlace = RulesPlace & { readonly name: string };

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
  repositories: () => readonly NamedPlace[],
  context: Context,
  terminal: Terminal,
): Waking {
  const supervisor = new WakeSupervisor(reach, context, (run, repository) => {
    terminal.note(`wake ${repository}: ${describeRun(run)}`);
  });

  let inForce: readonly Ruled[] = [];

  function read(place: NamedPlace): Ruled | undefined {
    const { name, commonDir: gitDir } = place;
    try {
      const rules = loadRules(place, context.env);
      return rules && { name, gitDir, rules };
    } catch (error) {
      const kept = inForce.find((ruled) => ruled.name === name);
      const next = kept ? "its last good rules stay in force" : "it wakes nothing until SIGHUP";
      const hint = hintOf(error);
      context.warn(`wake ${name}: ${messageOf(error)}; ${next}${hint ? `\nhint: ${hint}` : ""}`);
      return kept;
    }
  }

  function load(): Promise<unknown> {
    inForce = repositories().flatMap((place) => read(place) ?? []);
    const applied = supervisor.apply(inForce, { once: false });
    terminal.note(`wake: ${inForce.flatMap(({ rules }) => rules).length} rule(s) in force`);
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
