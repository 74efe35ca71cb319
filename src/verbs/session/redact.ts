import { failure } from "../../errors.ts";
import { type Oid, short } from "../../git/hash.ts";
import type { Logs } from "../../hub/kinds/kinds.ts";
import { CUT_SHORT } from "../../hub/names.ts";
import { proseOf } from "../../hub/redactions.ts";
import { openCatalog } from "../../point/catalog.ts";
import { readEvents } from "../../point/events.ts";
import { demand } from "../../policy/rights.ts";
import { tellHolders } from "../../sync/sessions.ts";
import { resolveId } from "../lookup.ts";
import { redactPoints } from "../point/redact.ts";
import { recordsNamed, type Redacted, redactEvent, type RedactOptions } from "../redact.ts";
import { localCaller } from "../transact.ts";
import type { Workspace } from "../workspace.ts";

export interface RedactedInSession extends Redacted {
  /** The Points that were rewritten without the event's text, and their new ids. */
  readonly points: readonly { readonly from: Oid; readonly to: Oid }[];
}

/**
 * Redacts an event, and its text in the session's Points. If some of those could not be reached,
 * the rest still goes, and then this fails with a list of them.
 */
export async function redactSession(
  workspace: Workspace,
  prefix: string,
  options: RedactOptions,
): Promise<RedactedInSession> {
  const id = await resolveId(workspace, "session", prefix);
  await demand(workspace.hub, await localCaller(workspace), "hub.redact");
  const log = (await workspace.hub.logOf("session", id))!;

  // The Points go first: once the tombstone is written, nothing says what to look for in them.
  const prose = recordsNamed(log, options.target).records.flatMap(({ event }) => proseOf(event));
  const removal = removalOf(workspace, log, prose);
  const { rewritten = [], missing = [], kept = [] } = removal
    ? await redactPoints(workspace, removal)
    : {};
  const redacted = await redactEvent(workspace, "session", id, options);
  if (workspace.syncs) await tellHolders(workspace, id);
  const left = [...missing, ...kept];
  if (left.length === 0) return { ...redacted, points: rewritten };
  throw failure(
    `event ${redacted.target} is redacted, but its text may remain in these Points: ` +
      left.map(short).join(", "),
    missing.length > 0
      ? "in a clone that has them, run `waymark point redact POINT --text TEXT --push`"
      : "a tag or branch of yours still leads to them: delete it, and run `waymark gc`",
  );
}

/** The Points that the session names or that name it, and the texts to take out of them. */
function removalOf(
  { repo }: Workspace,
  { state }: Logs["session"],
  prose: readonly string[],
): { points: Oid[]; texts: string[] } | null {
  if (prose.length === 0) return null;
  using catalog = openCatalog(repo);
  const naming = catalog.by("session", state.session).map(({ id }) => id);
  const points = [...new Set([...state.points, ...naming])];
  if (points.length === 0) return null;

  const starts = prose.flatMap((text) =>
    text.endsWith(CUT_SHORT) ? text.slice(0, -CUT_SHORT.length) : []
  );
  const wholes = new Set<string>();
  for (const point of starts.length === 0 ? [] : points.flatMap((id) => catalog.find(id) ?? [])) {
    for (const text of stringsIn([...readEvents(repo, point)])) {
      if (starts.some((start) => text.includes(start))) wholes.add(text);
    }
  }
  return { points, texts: [...wholes, ...starts, ...prose] };
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}
