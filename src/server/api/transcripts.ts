/** Side objects. One exists, to the API, only while an accepted event of its session names it. */
import * as z from "zod/mini";
import { notFound } from "../../errors.ts";
import type { Transcript } from "../../hub/kinds/session.ts";
import { openTranscript, putTranscript, transcriptSize } from "../../hub/transcripts.ts";
import { bodyOf, streamOf } from "../git/streams.ts";
import { HttpError } from "../problem.ts";
import type { Route } from "../route.ts";
import type { Visit } from "../visit.ts";
import { text } from "./schemas/fields.ts";

const PATH = "/hub/sessions/:id/transcripts/:hash";

/** Never the media type that its signer chose, which a browser might run. */
const MEDIA = "application/octet-stream";

export const TRANSCRIPT_ROUTES: readonly Route[] = [
  {
    name: "getTranscript",
    method: "GET",
    path: PATH,
    access: "read-sessions",
    summary: "Download a transcript that the session names, by its SHA-256",
    errors: "json",
    answer: MEDIA,
    async handle(request, visit) {
      const { hash } = await named(visit);
      const size = transcriptSize(visit.repo, hash);
      const body = request.method === "HEAD" ? undefined : openTranscript(visit.repo, hash);
      if (size === null || body === null) {
        throw notFound("this hub does not hold that transcript", "its session's author may");
      }
      return new Response(body && streamOf(chunksOf(body)), {
        headers: { "Content-Type": MEDIA, "Content-Length": `${size}` },
      });
    },
  },
  {
    name: "putTranscript",
    method: "PUT",
    path: PATH,
    access: "write",
    summary: "Upload a transcript, after the event that names it",
    errors: "json",
    body: MEDIA,
    answer: z.object({ hash: text, size: z.number() }),
    async handle(request, visit) {
      const { hash, size } = await named(visit);
      return Response.json(await putTranscript(visit.repo, atMost(size, bodyOf(request)), hash));
    },
  },
];

async function named({ hub, params }: Visit): Promise<Transcript> {
  const hash = `sha256:${params.hash.replace(/^sha256:/, "")}`;
  const found = (await hub.session(params.id))?.transcripts.find((each) => each.hash === hash);
  if (found) return found;
  throw notFound("no such session names that transcript", "push the session first");
}

async function* chunksOf(file: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  yield* file;
}

async function* atMost(size: number, chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  let seen = 0;
  for await (const chunk of chunks) {
    seen += chunk.length;
    if (seen > size) throw new HttpError(413, `the session gives its size as ${size} bytes`);
    yield chunk;
  }
}
