import { decode } from "../bytes.ts";
import type { Oid } from "../git/hash.ts";
import type { Hub } from "./hub.ts";
import { refresh } from "./index/refresh.ts";
import { sessionEvents } from "./kinds/session.ts";
import { decodePayload } from "./log/events.ts";
import { CUT_SHORT, HUB_PREFIX, LOG_KINDS, MEMORY_REF, parseLogRef } from "./names.ts";
import { proseOf, type Redaction, redactionsOf } from "./redactions.ts";
import { redactTranscript, transcriptQuotes } from "./transcripts.ts";

/** Past this many logs, asking the index is cheaper than folding each. */
const MANY = 64;

/**
 * Deletes what tombstones have taken out of these logs, or of all: transcripts, index rows, the
 * memory's history and the payloads. Running it again finishes one that was interrupted.
 * Gives the payloads that had to stay, because source history holds the same bytes.
 */
export async function purgeRedacted(hub: Hub, refs?: readonly string[]): Promise<readonly Oid[]> {
  const redactions = await redactionsIn(hub, refs);
  if (redactions.length === 0) return [];
  const { repo, reader } = hub;
  const [{ eraseObjects }, { rewriteNote }] = await Promise.all([
    import("../git/upkeep/erase.ts"),
    import("./memory/note.ts"),
  ]);

  const present = redactions.filter(({ blob }) => repo.objects.has(blob));
  const touched = new Set(present.map(({ ref }) => ref));
  for (const redaction of present) await purgeTranscripts(hub, redaction);
  const kinds = LOG_KINDS.filter((kind) =>
    present.some(({ ref }) => parseLogRef(ref)?.kind === kind)
  );
  const notes = kinds.includes("session") ? await rewriteNote(hub) : [];

  for (const ref of touched) reader.histories.forget(ref);
  if (touched.size > 0) {
    await reader.cache.erase(async (index) => {
      for (const kind of kinds) await refresh(index, reader, kind);
      for (const ref of touched) index.run("DELETE FROM hub_records WHERE ref = ?", ref);
    });
  }
  // The payloads go last: while one is here, the next run knows that the work is unfinished.
  const { spared } = await eraseObjects(repo, [...notes, ...present.map(({ blob }) => blob)], {
    vouchedFor: (ref) => ref.startsWith(HUB_PREFIX) || ref === MEMORY_REF,
    holders: redactions.map(({ tree }) => tree),
  });
  return spared;
}

/** Deletes the transcript that a payload names, and those of its session that quote it. */
async function purgeTranscripts(hub: Hub, { ref, blob }: Redaction): Promise<void> {
  const { repo } = hub;
  const { event } = decodePayload(sessionEvents, decode(repo.objects.read(blob).bytes));
  if (event?.type === "session.closed" && event.transcript) {
    redactTranscript(repo, event.transcript.hash);
  }
  const said = proseOf(event).map((text) => text.split(CUT_SHORT)[0]);
  const session = said.length > 0 ? await hub.session(parseLogRef(ref)!.id) : null;
  for (const { hash } of session?.transcripts ?? []) {
    if (await transcriptQuotes(repo, hash, said)) redactTranscript(repo, hash);
  }
}

async function redactionsIn(hub: Hub, refs?: readonly string[]): Promise<Redaction[]> {
  const logs = refs?.filter(parseLogRef);
  if (logs === undefined || logs.length > MANY) return await hub.redactions();
  const folded = await Promise.all(logs.map((ref) => hub.log(ref)));
  return folded.flatMap((log) => log ? redactionsOf(hub.repo.objects, log) : []);
}
