import { refusal } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import type { Filter } from "../../git/pack/filter.ts";
import { planToSend } from "../../git/pack/outgoing.ts";
import { selectObjects } from "../../git/pack/select.ts";
import type { Selection } from "../../git/pack/selection.ts";
import { bytesOf, streamPack } from "../../git/pack/stream_pack.ts";
import { isWaymark, peeledOf } from "../../git/protocol/advertisement.ts";
import type { Round } from "../../git/protocol/negotiation.ts";
import type { Visit } from "../visit.ts";
import { findRecipe, recordRecipe } from "./replay.ts";
import { redactedAmong } from "./wants.ts";

/** A pack that a client has asked for, and may have. */
export interface Order extends NonNullable<Round["pack"]> {
  readonly flags: readonly string[];
  readonly filter?: Filter;
  readonly isSource: boolean;
}

/** The pack's bytes, and between them lines of progress. */
export async function* sendPack(visit: Visit, order: Order): AsyncGenerator<Uint8Array | string> {
  const { repo } = visit;
  const { history, wants, haves, filter, flags, isSource } = order;
  const offsetDeltas = flags.includes("ofs-delta");
  const tags = flags.includes("include-tag") ? annotatedTags(visit) : [];
  const key = isSource && haves.length === 0 &&
    JSON.stringify([wants.toSorted(), [...history.shallow()], filter, tags, offsetDeltas]);

  using snapshot = repo.database.snapshot();
  const recipe = key && findRecipe(repo, snapshot.packs, key);
  if (recipe) {
    yield `Sending ${recipe.count} objects.\n`;
    for (const piece of recipe.pieces) yield* bytesOf(piece);
    return;
  }

  const selection = await selectObjects(history, order);
  const following = tags.filter(({ peeled }) => selection.standingOf(peeled) === "chosen");
  if (following.length > 0) {
    await selectObjects(history, { wants: following.map(({ id }) => id), into: selection });
  }
  const withheld = isSource ? new Set() : await withhold(visit, order, selection);
  const ids = selection.having("chosen").map(({ id }) => id).filter((id) => !withheld.has(id));
  // A client that filters, or that follows logs, may lack a blob of a commit that it has.
  const thin = flags.includes("thin-pack") && isSource && !filter;
  const plan = await planToSend(repo, snapshot.packs, { selection, ids, thin });

  yield `Sending ${plan.length} objects.\n`;
  const recording = key ? recordRecipe(repo, plan, key) : undefined;
  yield* streamPack(repo.objects, plan, { offsetDeltas, onPiece: recording?.onPiece });
  recording?.keep();
}

function annotatedTags({ repo, access }: Visit): { id: Oid; peeled: Oid }[] {
  return repo.refs.list("refs/tags/").flatMap((ref) => {
    const peeled = access.ref(ref.name) && peeledOf(repo, ref);
    return peeled ? [{ id: ref.id, peeled }] : [];
  });
}

/** The redacted payloads in the selection, which only Waymark's own client can do without. */
async function withhold(visit: Visit, { flags }: Order, selection: Selection): Promise<Set<Oid>> {
  const withheld = await redactedAmong(visit, (blob) => selection.standingOf(blob) === "chosen");
  if (withheld.length > 0 && !isWaymark(flags)) {
    throw refusal(
      `${withheld[0].ref} has a redacted record, and git cannot fetch history with a blob gone`,
      "fetch it with `waymark hub sync`",
    );
  }
  return new Set(withheld.map(({ blob }) => blob));
}
