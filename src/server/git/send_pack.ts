import { refusal } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import type { Piece } from "../../git/outgoing/entries.ts";
import { planToSend } from "../../git/outgoing/pack_for.ts";
import type { Plan } from "../../git/outgoing/plan.ts";
import { sealedPieces } from "../../git/outgoing/stream_pack.ts";
import type { PackFile } from "../../git/pack/pack_file.ts";
import { peeledOf } from "../../git/protocol/advertisement.ts";
import { isWaymark } from "../../git/protocol/dialect.ts";
import type { Round } from "../../git/protocol/negotiation.ts";
import { closureOf } from "../../git/reach/closure.ts";
import type { Filter } from "../../git/reach/filter.ts";
import { selectObjects } from "../../git/reach/select.ts";
import type { Selection } from "../../git/reach/selection.ts";
import type { Repository } from "../../git/repository.ts";
import type { Visit } from "../visit.ts";
import { recipeFor } from "./replay.ts";
import { redactedAmong } from "./wants.ts";

interface AnnotatedTag {
  readonly id: Oid;
  readonly peeled: Oid;
}

/** A pack that a client has asked for, and may have. */
export interface Order extends NonNullable<Round["pack"]> {
  readonly flags: readonly string[];
  readonly filter?: Filter;
  readonly isSource: boolean;
}

/** A line of progress, then the pack. Each piece can be read until the next is asked for. */
export async function* sendPack(visit: Visit, order: Order): AsyncGenerator<Piece | string> {
  const { repo } = visit;
  const { history, wants, haves, filter, flags, isSource } = order;
  const offsetDeltas = flags.includes("ofs-delta");
  const tags = flags.includes("include-tag") ? annotatedTags(visit) : [];
  using snapshot = repo.database.snapshot();
  const { packs } = snapshot;
  const plan = (): Promise<Plan> => planFor(visit, order, tags, packs);

  if (isSource && haves.length === 0) {
    const key = JSON.stringify([
      wants.toSorted(),
      [...history.shallow()],
      filter,
      tags,
      offsetDeltas,
    ]);
    const recipe = await recipeFor(repo, { key, packs, offsetDeltas, plan });
    if (recipe) {
      yield `Sending ${recipe.count} objects.\n`;
      return yield* recipe.pieces;
    }
  }
  const planned = await plan();
  yield `Sending ${planned.size} objects.\n`;
  yield* sealedPieces(repo.objects, planned, { offsetDeltas });
}

async function planFor(
  visit: Visit,
  order: Order,
  tags: readonly AnnotatedTag[],
  packs: readonly PackFile[],
): Promise<Plan> {
  const { repo } = visit;
  const { flags, filter, isSource } = order;
  const selection = await choose(repo, order);
  if (!isSource) await withhold(visit, order, selection);
  const included = tags.filter(({ peeled }) => selection.standingOf(peeled) === "chosen");
  await selectObjects(repo, { wants: included.map(({ id }) => id), into: selection });
  // A client that filters, or that follows logs, may lack a blob of a commit that it has.
  const thin = flags.includes("thin-pack") && isSource && !filter;
  return await planToSend(repo, packs, selection, { thin });
}

/** The objects to send. A whole clone builds on the walk of the last one. */
async function choose(repo: Repository, order: Order): Promise<Selection> {
  const { history, wants, haves, filter, isSource } = order;
  const isWhole = haves.length === 0 && !filter && history.shallow().size === 0;
  return isSource && isWhole
    ? (await closureOf(repo, wants)).copy()
    : selectObjects(history, order);
}

function annotatedTags({ repo, access }: Visit): AnnotatedTag[] {
  return repo.refs.list("refs/tags/").flatMap((ref) => {
    const peeled = access.ref(ref.name) && peeledOf(repo, ref);
    return peeled ? [{ id: ref.id, peeled }] : [];
  });
}

/** Drops the redacted payloads, which only Waymark's own client can do without. */
async function withhold(visit: Visit, { flags }: Order, selection: Selection): Promise<void> {
  const withheld = await redactedAmong(visit, (blob) => selection.standingOf(blob) === "chosen");
  if (withheld.length > 0 && !isWaymark(flags)) {
    throw refusal(
      `${withheld[0].ref} has a redacted record, and git cannot fetch history with a blob gone`,
      "fetch it with `waymark hub sync`",
    );
  }
  for (const { blob } of withheld) selection.drop(blob);
}
