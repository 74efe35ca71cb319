/** One round of a fetch: what to tell the client, and whether it is time for the pack. */
import { concat } from "../../bytes.ts";
import { readCommit } from "../commit.ts";
import type { Oid } from "../hash.ts";
import { isCommit } from "../objects/store.ts";
import type { Wanted } from "../reach/select.ts";
import { type History, stepsBetween } from "../walk.ts";
import { type FetchRequest, ONLY_SHALLOW } from "./fetch_request.ts";
import { DELIMITER, FLUSH, packetLines } from "./pkt_line.ts";
import {
  type Bounds,
  commitsOf,
  readableAmong,
  type ShallowUpdate,
  updateShallows,
} from "./shallow.ts";

export interface Round {
  /** All of the answer that comes before the pack. */
  readonly answer: Uint8Array;
  /** Absent if the client is to go on negotiating. */
  readonly pack?: Wanted & {
    readonly wants: Oid[];
    readonly haves: Oid[];
    readonly history: History;
  };
}

/** What a round has found out. */
interface Findings {
  /** The client's commits that are here too. */
  readonly common: readonly Oid[];
  /** Whether they are enough to make a small pack, so that the client need list no more. */
  readonly isReady: boolean;
}

/** Answers a request whose wants the client may have. */
export function* negotiate(
  repo: History,
  request: FetchRequest,
  bounds: Bounds,
): Generator<void, Round> {
  const { objects } = repo;
  const { flags, version } = request;
  let held = new Set<Oid>();
  for (const id of new Set([...request.haves, ...request.shallows])) {
    if (isCommit(objects, id)) held.add(id);
    yield;
  }
  // By claiming a hidden commit, a client could learn its files from the deltas built on them.
  if (!bounds.readsAll) held = yield* readableAmong(repo, held, bounds);
  const common = [...new Set(request.haves)].filter((id) => held.has(id));

  const update = yield* updateShallows(repo, request, bounds);
  const shallow = new Set([...repo.shallow(), ...request.shallows, ...update.shallow]);
  const history = { objects, shallow: () => shallow };
  const isDone = flags.includes("done");
  let isReady = false;
  if (!isDone && common.length > 0 && !flags.includes("wait-for-done")) {
    const unsent = yield* stepsBetween(history, commitsOf(repo, request.wants), common);
    isReady = unsent.every(({ parents }) => parents.length > 0);
  }

  const answer = (version === 2 ? answerV2 : answerV0)(request, { common, isReady }, update);
  if (!isDone && !(isReady && (version === 2 || flags.includes("no-done")))) return { answer };
  const deepened = update.unshallow.flatMap((id) => readCommit(objects, id).parents);
  const wants = [...request.wants, ...deepened];
  return { answer, pack: { history, wants, haves: [...held] } };
}

function answerV0(
  { flags, deepen }: FetchRequest,
  { common, isReady }: Findings,
  update: ShallowUpdate,
): Uint8Array {
  const shallowPart = deepen ? [packetLines(shallowLines(update)), FLUSH] : [];
  if (flags.includes(ONLY_SHALLOW)) return concat(shallowPart);
  const last = common.at(-1);
  const isDetailed = flags.includes("multi_ack_detailed");
  const lines = isDetailed ? common.map((id) => `ACK ${id} common`) : [];
  if (!last) lines.push("NAK");
  else if (!isDetailed || flags.includes("done")) lines.push(`ACK ${last}`);
  else if (!isReady) lines.push("NAK");
  else lines.push(`ACK ${last} ready`, "NAK", ...flags.includes("no-done") ? [`ACK ${last}`] : []);
  return concat([...shallowPart, packetLines(lines)]);
}

function answerV2(
  { flags, deepen }: FetchRequest,
  { common, isReady }: Findings,
  update: ShallowUpdate,
): Uint8Array {
  const parts: Uint8Array[] = [];
  if (!flags.includes("done")) {
    const acks = common.length > 0 ? common.map((id) => `ACK ${id}`) : ["NAK"];
    if (!isReady) return concat([packetLines(["acknowledgments", ...acks]), FLUSH]);
    parts.push(packetLines(["acknowledgments", ...acks, "ready"]), DELIMITER);
  }
  if (deepen || update.shallow.length > 0) {
    parts.push(packetLines(["shallow-info", ...shallowLines(update)]), DELIMITER);
  }
  return concat([...parts, packetLines(["packfile"])]);
}

function shallowLines({ shallow, unshallow }: ShallowUpdate): string[] {
  return [...shallow.map((id) => `shallow ${id}`), ...unshallow.map((id) => `unshallow ${id}`)];
}
