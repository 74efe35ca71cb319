/** Where the webhook commands act: on a repository's files, or through a server's API. */
import type * as z from "zod/mini";
import { failure, messageOf, misuse, refusal } from "../../errors.ts";
import { parseJson } from "../../json.ts";
import { problemSchema } from "../../server/problem.ts";
import { locateRepository } from "../../verbs/locate.ts";
import type { Place } from "../../verbs/serve/webhooks.ts";
import type { Call } from "../command.ts";
import { text } from "../flags.ts";
import { root } from "../hub_flags.ts";

export const targetFlags = {
  root,
  server: text("URL", "Act through this server's API, rather than on files here"),
  token: text("TOKEN", "With --server, a credential that lists repo.admin"),
};

/** One operation, in both of its forms. */
export interface Operation<T> {
  local(repo: Place): T;
  readonly method: string;
  /** Below `/:repo/webhooks`. */
  readonly path: string;
  readonly body?: object;
  readonly answer: z.ZodMiniType<T>;
}

const TIMEOUT_MS = 30_000;

/** Carries out the operation of a command whose arguments are `[REPO]` and then `others` more. */
export async function onTarget<T>(
  { args, flags, context }: Call<typeof targetFlags>,
  others: number,
  operation: Operation<T>,
): Promise<T> {
  const name = args.length > others ? args[0] : undefined;
  if (flags.server === undefined) {
    using repo = locateRepository(context, { repo: name, root: flags.root });
    return operation.local(repo);
  }
  const server = URL.parse(flags.server);
  if (!server || name === undefined) {
    throw misuse("--server needs a URL, and the repository's name");
  }

  const { method, path, body, answer } = operation;
  const url = `${server.origin}/${encodeURIComponent(name)}/webhooks${path}`;
  const response = await fetch(url, {
    method,
    headers: flags.token ? { Authorization: `Bearer ${flags.token}` } : {},
    body: body && JSON.stringify(body),
    redirect: "error",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error) => {
    throw failure(`could not reach ${server.origin}: ${messageOf(error.cause ?? error)}`);
  });
  const what = `the answer of ${url} (${response.status})`;
  if (response.ok) return parseJson(answer, await response.bytes(), what);
  const { error, hint } = parseJson(problemSchema, await response.bytes(), what);
  const fault = { 400: misuse, 401: refusal, 403: refusal }[response.status] ?? failure;
  throw fault(error, hint ?? undefined);
}
