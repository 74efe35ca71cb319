import { type Oid, short } from "../git/hash.ts";
import type { Repository } from "../git/repository.ts";
import type { Visit } from "../git/walk.ts";
import type { Hub } from "../hub/hub.ts";
import { logRef, parseLogRef } from "../hub/names.ts";
import { sessionTrailers } from "./trailers.ts";
import { type Objection, refuse } from "./verdict.ts";

/** How a commit stands under `requireProvenance`. */
export type Provenance =
  /** An accepted `session.produced` in the session that its trailer names lists it. */
  | { readonly status: "produced"; readonly session: string; readonly signer: string }
  /** It is a merge that adds nothing to its parents. */
  | { readonly status: "merge" }
  | { readonly status: "missing"; readonly objection: Objection };

/**
 * Gives the function that finds a commit's provenance, for the door and for `verify` alike.
 * It folds each session once, so ask for a new one when sessions may have moved.
 */
export function provenanceFinder(
  hub: Hub,
  repo: Repository = hub.repo,
): (commit: Visit) => Promise<Provenance> {
  const sessions = new Map<string, ReadonlyMap<Oid, string> | null>();

  async function bySession({ id, message }: Visit): Promise<Provenance> {
    const trailers = sessionTrailers(message);
    const missing = (problem: string, hint: string): Provenance => (
      { status: "missing", objection: refuse(`commit ${short(id)} ${problem}`, hint) }
    );
    if (trailers.length !== 1) {
      return missing(
        trailers.length === 0 ? "has no Session: trailer" : "has more than one Session: trailer",
        "end its message with one line `Session: <id>`, then run `waymark session produce`",
      );
    }
    const [session] = trailers;
    if (!parseLogRef(logRef("session", session)) || /\s/.test(session)) {
      return missing(
        "has a Session: trailer that is no session id",
        "use the whole id that `waymark session open` printed",
      );
    }

    if (!sessions.has(session)) sessions.set(session, await producersIn(hub, session));
    const producers = sessions.get(session);
    if (!producers) {
      return missing(
        `names session ${session}, which is not here`,
        "send it first, as `waymark hub sync --sessions` does; a trailer needs the whole id",
      );
    }
    const signer = producers.get(id);
    if (signer) return { status: "produced", session, signer };
    return missing(
      `is not among what session ${session} produced`,
      `run \`waymark session produce --session ${session} --commit ${id}\`, and push the session`,
    );
  }

  return async (commit) => {
    const found = await bySession(commit);
    if (found.status !== "missing" || commit.parents.length !== 2) return found;
    const { isPlainMerge } = await import("./merge/trees.ts");
    return isPlainMerge(repo, commit) ? { status: "merge" } : found;
  };
}

/** For each commit that a session produced, the key that said so. */
async function producersIn(hub: Hub, session: string): Promise<Map<Oid, string> | null> {
  const log = await hub.logOf("session", session);
  if (log === null) return null;
  const producers = new Map<Oid, string>();
  for (const { status, event, signer } of log.records) {
    if (status !== "accepted" || event?.type !== "session.produced") continue;
    for (const commit of event.commits) producers.set(commit, signer!);
  }
  return producers;
}
