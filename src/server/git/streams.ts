/** The bodies of git's requests and answers, neither of which may wait for ever on a client. */
import { concat } from "../../bytes.ts";
import { messageOf, misuse } from "../../errors.ts";
import type { Service } from "../../git/protocol/advertisement.ts";
import { BadPackets } from "../../git/protocol/pkt_line.ts";
import { within } from "../../waiting.ts";
import { HttpError } from "../problem.ts";
import { MAX_DISCARDED_BYTES, MAX_STALL_MS } from "./limits.ts";

/** A body up to this size is read in one piece, which costs less than a stream. */
const SMALL_BODY = 256 * 1024;
const FIRST_READ = 4 * 1024;
const LARGEST_READ = 64 * 1024;

/** A request's body, unzipped. Reading it can stop and go on again, as a loop does not close it. */
export function bodyOf(
  request: Request,
  stallMs: number = MAX_STALL_MS,
): AsyncIterableIterator<Uint8Array> {
  const read = readerOf(request);
  const body: AsyncIterableIterator<Uint8Array> = {
    [Symbol.asyncIterator]: () => body,
    async next(): Promise<IteratorResult<Uint8Array>> {
      const next = read().then((value) => value ? { value } : { done: true as const, value });
      const result = await within(stallMs, next).catch((error) => {
        // The client hung up, or sent a body that cannot be unzipped.
        throw new HttpError(400, `the request could not be read: ${messageOf(error)}`);
      });
      if (!result) throw new HttpError(408, "the client went silent");
      return result;
    },
  };
  return body;
}

interface Bounds {
  /** What an error calls the body. */
  readonly what: string;
  readonly maxBytes: number;
  readonly hint?: string;
  readonly stallMs?: number;
}

/** All of a request's body. It is refused as soon as it is known to be too large. */
export async function wholeBodyOf(request: Request, bounds: Bounds): Promise<Uint8Array> {
  const { what, maxBytes, hint, stallMs } = bounds;
  const check = (bytes: number): void => {
    if (bytes > maxBytes) {
      throw new HttpError(413, `${what} may be at most ${maxBytes} bytes`, hint);
    }
  };
  check(Number(request.headers.get("Content-Length")));
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of bodyOf(request, stallMs)) {
    check(bytes += chunk.length);
    chunks.push(chunk);
  }
  return concat(chunks);
}

/** Rethrows an error from reading a request. Bad framing is then the client's fault, not a 500. */
export function blameClient(error: unknown): never {
  throw error instanceof BadPackets ? new HttpError(400, error.message, error.hint) : error;
}

function readerOf(request: Request): () => Promise<Uint8Array | undefined> {
  const encoding = request.headers.get("Content-Encoding")?.toLowerCase() ?? "identity";
  if (
    encoding === "identity" && Number(request.headers.get("Content-Length") ?? NaN) <= SMALL_BODY
  ) {
    return () => request.bodyUsed ? Promise.resolve(undefined) : request.bytes();
  }
  if (!/^(identity|(x-)?gzip)$/.test(encoding)) throw misuse("only gzip bodies can be unzipped");
  const stream = encoding === "identity"
    ? request.body
    : request.body?.pipeThrough(new DecompressionStream("gzip"));
  return stream ? readsOf(stream) : () => Promise.resolve(undefined);
}

/** Left to itself, the runtime gives every read of a socket 64 KiB, however little has arrived. */
function readsOf(stream: ReadableStream<Uint8Array>): () => Promise<Uint8Array | undefined> {
  let reader: ReadableStreamBYOBReader;
  try {
    reader = stream.getReader({ mode: "byob" });
  } catch {
    // A body that came whole with its headers, or is being unzipped, brings its own buffers.
    const plain = stream.getReader();
    return async () => (await plain.read()).value;
  }
  let size = FIRST_READ;
  return async () => {
    const { done, value } = await reader.read(new Uint8Array(size));
    if (done) return undefined;
    if (value.length === size) size = Math.min(4 * size, LARGEST_READ);
    return value;
  };
}

/** Drops the rest of a body. Git reads no answer until it has sent all of its request. */
export async function discard(body: AsyncIterable<Uint8Array>): Promise<void> {
  let bytes = 0;
  for await (const chunk of body) if ((bytes += chunk.length) > MAX_DISCARDED_BYTES) return;
}

/** The chunks as a stream that ends them, and so frees what they hold, if nobody takes the next. */
export function streamOf(
  chunks: AsyncGenerator<Uint8Array>,
  stallMs: number = MAX_STALL_MS,
): ReadableStream<Uint8Array> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isCancelled = false;
  const end = async (): Promise<void> => {
    isCancelled = true;
    clearTimeout(timer);
    await chunks.return(undefined);
  };
  return new ReadableStream({
    async pull(controller): Promise<void> {
      clearTimeout(timer);
      const { done, value } = await chunks.next();
      if (isCancelled) return;
      if (done) return controller.close();
      controller.enqueue(value);
      timer = setTimeout(() => {
        controller.error(new Error("the client stopped reading"));
        end();
      }, stallMs);
    },
    cancel: end,
  });
}

/** An answer in git's protocol. */
export function gitResponse(
  service: Service,
  kind: "advertisement" | "result",
  body: Uint8Array | ReadableStream<Uint8Array>,
): Response {
  const headers = { "Content-Type": `application/x-${service}-${kind}` };
  return new Response(body as BodyInit, { headers });
}
