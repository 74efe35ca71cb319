import * as z from "zod/mini";
import { type ErrorKind, messageOf, notFound, WaymarkError } from "../errors.ts";
import { Unauthenticated } from "../hub/auth/proof.ts";

/** An error that HTTP has a status of its own for. */
export class HttpError extends WaymarkError {
  constructor(readonly status: number, message: string, hint?: string) {
    super("usage", message, hint);
  }
}

/** The body of every error of the JSON API. */
export const problemSchema = z.object({
  error: z.string(),
  hint: z.nullable(z.string()),
});

/** For a path or a method that the API does not have. */
export const NO_ROUTE: WaymarkError = notFound("there is no such route", "see /openapi.json");

const STATUS: Readonly<Record<ErrorKind, number>> = {
  "usage": 400,
  "refused": 403,
  "not-found": 404,
  "failed": 500,
};

/** What a client is told of an error. */
export interface Problem extends z.infer<typeof problemSchema> {
  readonly status: number;
}

/** A fault that nobody foresaw is described in the server's log alone. */
export function problemOf(error: unknown): Problem {
  if (error instanceof WaymarkError) {
    // A damaged file is named from its repository down, as the folders above are the operator's.
    const message = error.message.replace(/^\/.*?\/(?=objects\/|refs\/|packed-refs)/, "");
    return { status: statusOf(error), error: message, hint: error.hint ?? null };
  }
  const hint = "its operator will find the cause in its log";
  if (/No space left on device|quota exceeded/i.test(messageOf(error))) {
    return { status: 507, error: "the server's disk is full", hint };
  }
  if (error instanceof Deno.errors.PermissionDenied || /Read-only file/.test(messageOf(error))) {
    return { status: 500, error: "the server may not read or write this repository's files", hint };
  }
  return { status: 500, error: "the server failed", hint };
}

/** Git shows its user a body only if that is plain text. */
export function problemResponse({ status, error, hint }: Problem, as: "json" | "text"): Response {
  if (as === "json") return Response.json({ error, hint }, { status });
  const headers = { "Content-Type": "text/plain; charset=utf-8" };
  return new Response(`error: ${error}\n${hint ? `hint: ${hint}\n` : ""}`, { status, headers });
}

function statusOf(error: WaymarkError): number {
  if (error instanceof HttpError) return error.status;
  return error instanceof Unauthenticated ? 401 : STATUS[error.kind];
}
