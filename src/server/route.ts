import type * as z from "zod/mini";
import type { Visit } from "./visit.ts";

/** What a caller must have before a route's handler runs. Writes then still pass the door. */
export type Access =
  /** Nothing. */
  | "anyone"
  /** `repo.read`, or a repository that is public or has no genesis. */
  | "read"
  /** As `read`, but a public repository is not enough: sessions, transcripts and memory. */
  | "read-sessions"
  /** Any capability besides `repo.read`. */
  | "write"
  /** `read` or `write`, as git's `?service=` says. */
  | "service"
  | "admin";

/** One row of the route table. */
export interface Route {
  /** Names it in metrics and in the OpenAPI document. */
  readonly name: string;
  readonly method: "GET" | "POST" | "PUT" | "DELETE";
  /** Below `/:repo`, in Hono's notation. */
  readonly path: string;
  readonly access: Access;
  readonly summary: string;
  /** How its errors are written. */
  readonly errors: "json" | "text";
  readonly query?: z.ZodMiniObject;
  /** A JSON schema, or the media type of anything else. */
  readonly body?: z.ZodMiniType | string;
  readonly answer: z.ZodMiniType | string;
  handle(request: Request, visit: Visit): Promise<Response> | Response;
}
