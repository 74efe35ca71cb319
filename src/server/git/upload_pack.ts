/** Fetches and clones, in protocols v0 and v2. */
import { messageOf, notFound, WaymarkError } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import { bytesOf } from "../../git/outgoing/stream_pack.ts";
import { Pace } from "../../git/pace.ts";
import { peeksOf } from "../../git/pack/stored_bytes.ts";
import {
  type FetchRequest,
  parseFetchV2,
  readCommand,
  readFetchV0,
} from "../../git/protocol/fetch_request.ts";
import { MAX_REQUEST_BYTES } from "../../git/protocol/limits.ts";
import { negotiate } from "../../git/protocol/negotiation.ts";
import { FLUSH, packetLines, PacketReader } from "../../git/protocol/pkt_line.ts";
import { printable } from "../../git/protocol/push.ts";
import { malformed } from "../../git/protocol/request.ts";
import { onBand } from "../../git/protocol/side_band.ts";
import { parseFilter } from "../../git/reach/filter.ts";
import { fullNamesOf } from "../../git/refs/name.ts";
import { problemOf } from "../problem.ts";
import type { Visit } from "../visit.ts";
import { answerListRefs } from "./list_refs.ts";
import { type Order, sendPack } from "./send_pack.ts";
import { blameClient, gitResponse, streamOf, wholeBodyOf } from "./streams.ts";
import { refsForV0 } from "./visible_refs.ts";
import { checkWants } from "./wants.ts";

/** Whether the client asks for protocol v2. */
export function asksForV2(request: Request): boolean {
  return request.headers.get("Git-Protocol")?.split(":").includes("version=2") ?? false;
}

/** `POST /git-upload-pack`. */
export async function uploadPack(request: Request, visit: Visit): Promise<Response> {
  const body = await wholeBodyOf(request, {
    what: "a fetch request",
    maxBytes: MAX_REQUEST_BYTES,
    hint: "fetch fewer refs at once",
  });
  visit.checkBody(body);
  return await answerTo(request, new PacketReader([body]), visit).catch(blameClient);
}

type Answer = Uint8Array | ReadableStream<Uint8Array>;

async function answerTo(request: Request, reader: PacketReader, visit: Visit): Promise<Response> {
  const { hash } = visit.repo;
  const result = (answer: Answer): Response => gitResponse("git-upload-pack", "result", answer);
  if (!asksForV2(request)) return result(await fetch(await readFetchV0(reader, hash), visit));
  const command = await readCommand(reader, hash);
  if (!command) return result(new Uint8Array());
  if (command.name === "fetch") return result(await fetch(parseFetchV2(command, hash), visit));
  if (command.name === "ls-refs") return await answerListRefs(request, visit, command);
  throw malformed("has an unknown command", command.name);
}

async function fetch(request: FetchRequest, visit: Visit): Promise<Answer> {
  const { wants, flags, version } = request;
  if (wants.length === 0 && !flags.includes("wait-for-done")) return new Uint8Array();
  try {
    // Another process may have erased something from a pack that is still open here.
    visit.repo.database.refresh();
    const filter = request.filter === undefined ? undefined : parseFilter(request.filter);
    const { isSource } = await checkWants(visit, wants);
    const round = negotiate(visit.repo, request, {
      excluded: request.deepen?.not.map((name) => tipNamed(visit, name)) ?? [],
      readsAll: visit.access.sessions,
      readable: () => [...wants, ...refsForV0(visit).map(({ id }) => id)],
    });
    const { answer, pack } = await new Pace().run(round);
    if (!pack) return answer;
    const hasBands = version === 2 || flags.includes("side-band-64k");
    return streamOf(framed(visit, answer, { ...pack, flags, filter, isSource }, hasBands));
  } catch (error) {
    // Git shows its user this line, but not the body of an HTTP error.
    return packetLines([`ERR ${explain(error, visit)}`]);
  }
}

async function* framed(
  visit: Visit,
  answer: Uint8Array,
  order: Order,
  hasBands: boolean,
): AsyncGenerator<Uint8Array> {
  const showsProgress = hasBands && !order.flags.includes("no-progress");
  yield answer;
  try {
    for await (const part of sendPack(visit, order)) {
      if (typeof part === "string") {
        if (showsProgress) yield onBand("progress", part);
      } else if (hasBands) {
        // Framing makes a copy, so reading need not.
        for (const chunk of bytesOf(part, peeksOf)) yield onBand("data", chunk);
      } else {
        yield* bytesOf(part);
      }
    }
    if (hasBands) yield FLUSH;
  } catch (error) {
    const reason = explain(error, visit);
    if (hasBands) yield onBand("error", `${reason}\n`);
  }
}

/** What to tell the client of an error. One that is not the client's own doing is logged too. */
function explain(error: unknown, { name, context }: Visit): string {
  const isOurs = !(error instanceof WaymarkError) || error.kind === "failed";
  if (isOurs) context.warn(`${name}: a fetch failed: ${messageOf(error)}`);
  const { error: message, hint } = problemOf(error);
  return printable(hint ? `${message}; ${hint}` : message);
}

function tipNamed({ repo, access }: Visit, name: string): Oid {
  const id = fullNamesOf(name).filter(access.ref).map((ref) => repo.refs.get(ref)).find(Boolean);
  if (!id) throw notFound(`there is no ref ${JSON.stringify(name)} to stop at`);
  return id;
}
