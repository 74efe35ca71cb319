/** Where the webhook commands act: on a repository's files, or through a server's API. */
import type * as z from "zod/mini";
import { concat, encode } from "../../bytes.ts";
import { failure, misuse, refusal } from "../../errors.ts";
import { parseJson } from "../../json.ts";
import { problemSchema } from "../../server/problem.ts";
import { type Call as Request, Endpoint } from "../../transport/http/endpoint.ts";
import { isHttp } from "../../transport/url.ts";
import { locateRepository } from "../../verbs/locate.ts";
import { gitSettings } from "../../verbs/serve/git_settings.ts";
import type { Place } from "../../verbs/serve/webhooks.ts";
import type { Call } from "../command.ts";
import { text } from "../flags.ts";
import { root } from "../hub_flags.ts";

const NO_TOKEN = "give --token, from `waymark credential URL --capability repo.admin`";

export const targetFlags = {
  root,
  server: text("URL", "Act through this server's API, rather than on files here"),
  token: text("TOKEN", "With --server, a credential that lists repo.admin"),
};

/** One operation, in both of its forms. */
export interface Operation<T> {
  local(repo: Place): T;
  readonly method: Request["method"];
  /** Below `/:repo/webhooks`. */
  readonly path: string;
  readonly body?: object;
  readonly answer: z.ZodMiniType<T>;
}

/** Carries out the operation of a command whose arguments are `[REPO]` and then `others` more. */
export async function onTarget<T>(
  { args, flags, context }: Call<typeof targetFlags>,
  others: number,
  operation: Operation<T>,
): Promise<T> {
  const name = args.length > others ? args[0] : undefined;
  if (flags.server === undefined) {
    if (flags.token) {
      throw misuse("--token goes with --server", "leave it out to act on files here");
    }
    using repo = locateRepository(context, { repo: name, first: args[0], root: flags.root });
    return operation.local(repo);
  }
  const server = isHttp(flags.server) && URL.parse(flags.server);
  if (!server || name === undefined) {
    throw misuse(
      "--server needs a URL, and the repository's name",
      "as in `project --server https://hub.example.com`",
    );
  }

  const { method, path, body, answer } = operation;
  const url = `${server.origin}/${encodeURIComponent(name)}`;
  // A redirect would carry a new webhook's secret to another host.
  const remote = { name: server.origin, url, isFixed: true };
  using response = await new Endpoint(gitSettings(context), remote).send(
    { method, path: `webhooks${path}`, body: body && encode(JSON.stringify(body)) },
    flags.token && `Bearer ${flags.token}`,
  );
  const bytes = concat(await Array.fromAsync(response.body));
  const what = `the answer of ${url} (${response.status})`;
  if (response.status < 300) return parseJson(answer, bytes, what);
  const { error, hint } = parseJson(problemSchema, bytes, what);
  const fault = { 400: misuse, 401: refusal, 403: refusal }[response.status] ?? failure;
  const lacksToken = response.status === 401 && !flags.token;
  throw fault(error, lacksToken ? NO_TOKEN : hint ?? undefined);
}
