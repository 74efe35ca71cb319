import { encode } from "../../bytes.ts";
import { foreseen, misuse, notFound } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import { type Agent, AGENTS } from "../../harness/adapter.ts";
import { ARCHIVES } from "../../harness/live.ts";
import { markResumed } from "../../harness/resumed.ts";
import type { WrittenTranscript } from "../../harness/write.ts";
import { framedBriefing, messagesOf } from "../../point/briefing/briefing.ts";
import { brief } from "../../point/briefing/select.ts";
import { lockCatalog, openCatalog } from "../../point/catalog.ts";
import { eventOn, parseEvent, readEventLines } from "../../point/events.ts";
import { activeTips, readPosition, writePosition } from "../../point/position.ts";
import { readPoint } from "../../point/read.ts";
import { headRef } from "../../point/refs.ts";
import { resolvePoint } from "../../point/resolve.ts";
import type { Scope } from "./scope.ts";

/** The budget of a briefing, in tokens. The default fits what agents take from one shell command. */
export const DEFAULT_BUDGET = 8000;
export const LEAST_BUDGET = 200;

/** Code and JSON run to fewer bytes a token than prose does, so this errs on the small side. */
const BYTES_PER_TOKEN = 3.5;
const BOUNDARY_BYTES = encode(markResumed("")).length;

/** Makes Points the active parents, and gives them. In a fresh clone it fetches them first. */
export async function resume(scope: Scope, names: readonly string[] = []): Promise<Oid[]> {
  const { repo, context } = scope;
  const tips = await tipsOrFetched(scope, names);
  try {
    // Only in an agent's own shell is there a conversation to mark.
    if (AGENTS.some((agent) => ARCHIVES[agent].running(context.cwd, context.env))) {
      await (await import("./boundary.ts")).markBoundary(scope);
    }
    using catalog = lockCatalog(repo);
    const { branch, chosen, parents } = readPosition(repo, catalog);
    const isBranchTip = tips.join() === repo.refs.get(headRef(branch));
    const position = { branch, parents: tips, chosen: names.length > 0 ? !isBranchTip : chosen };
    if (tips.join() !== parents.join() || position.chosen !== chosen) writePosition(repo, position);
  } catch (error) {
    if (!isReadOnly(error)) throw error;
    context.warn("the repository is read-only, so these are not made the active parents");
  }
  return tips;
}

/** A briefing for a model, framed as data, and marked so that no later Point holds it again. */
export function briefingOn({ repo }: Scope, tips: readonly Oid[], budget?: number): string {
  using catalog = openCatalog(repo);
  return markResumed(framedBriefing(repo, catalog, tips, bytesOf(budget) - BOUNDARY_BYTES));
}

/** Every event as a `{"point", "event"}` line, parents first. Each string is one Point's lines. */
export function* eventLinesOf({ repo }: Scope, tips: readonly Oid[]): Generator<string> {
  using catalog = openCatalog(repo);
  const points = catalog.walk(tips).toArray().reverse();
  repo.objects.prefetch(points.map(({ session }) => session));
  for (const point of points) {
    yield readEventLines(repo, point).map((line, index) => {
      const event = eventOn(line) ? line.trim() : JSON.stringify(parseEvent(line, index));
      return `{"point":"${point.id}","event":${event}}\n`;
    }).join("");
  }
}

/** Writes the context as a conversation of an agent's own, for it to open. */
export async function resumeInto(
  { repo, context }: Scope,
  agent: Agent,
  tips: readonly Oid[],
  budget: number = 5 * DEFAULT_BUDGET,
): Promise<WrittenTranscript> {
  const { writeTranscript } = await import("../../harness/write.ts");
  using catalog = openCatalog(repo);
  return writeTranscript(agent, messagesOf(brief(repo, catalog, tips, bytesOf(budget))), context);
}

/** A budget in bytes. Throws if no briefing could fit. */
export function bytesOf(budget: number = DEFAULT_BUDGET): number {
  if (budget >= LEAST_BUDGET) return Math.floor(budget * BYTES_PER_TOKEN);
  throw misuse(`a budget of ${budget} tokens holds no briefing`, `give at least ${LEAST_BUDGET}`);
}

async function tipsOrFetched(scope: Scope, names: readonly string[]): Promise<Oid[]> {
  try {
    return tipsOf(scope, names);
  } catch (error) {
    if (foreseen(error).kind !== "not-found") throw error;
    const { defaultRemote } = await import("../../transport/remote.ts");
    if (!defaultRemote(scope.repo, "fetch")) throw error;
    const { fetch } = await import("./exchange.ts");
    for (const { ref, reason } of (await fetch(scope)).faults) {
      scope.context.warn(`left out ${ref}: ${reason}`);
    }
    return tipsOf(scope, names);
  }
}

function tipsOf({ repo }: Scope, names: readonly string[]): Oid[] {
  using catalog = openCatalog(repo);
  const named = new Set(names.map((name) => resolvePoint(repo, catalog, name).id));
  const tips = named.size > 0 ? [...named] : activeTips(repo, catalog, { fetched: true });
  if (tips.length > 0) return tips.map((id) => readPoint(repo, id).id);
  throw notFound(
    `Point Branch ${readPosition(repo, catalog).branch} has no Point to resume`,
    "save one with `waymark point save`, or name one from `waymark point log --all`",
  );
}

function isReadOnly(error: unknown): boolean {
  return error instanceof Deno.errors.PermissionDenied ||
    (error as { code?: string }).code === "EROFS";
}
