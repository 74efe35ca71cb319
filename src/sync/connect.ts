/** Choosing how to reach a remote. */
import type { Context } from "../context.ts";
import { WaymarkError } from "../errors.ts";
import type { Repository } from "../git/repository.ts";
import type { Signer } from "../ssh/signer.ts";
import type { Endpoint } from "../transport/http/endpoint.ts";
import type { Remote } from "../transport/remote.ts";
import type { Transport } from "../transport/transport.ts";
import { isHttp } from "../transport/url.ts";
import { enablementOf } from "./settings.ts";

/** Who is connecting: a repository, and what it can show a hub. */
export interface Client {
  readonly repo: Repository;
  readonly context: Context;
  /** Throws a usage error when there is no key. */
  signer?(): Promise<Signer>;
  /** A delegated credential. */
  readonly token?: string;
  /** Git's credential helpers are not asked. */
  readonly keyOnly?: boolean;
}

/** A transport, with the endpoint behind it where that is the built-in client's. */
export interface Connection {
  readonly transport: Transport;
  readonly endpoint?: Endpoint;
}

/**
 * A transport for branches. A hub gets the built-in client even here: git shows a credential only
 * after a 401, so a public hub would take it for anonymous and hide the Points.
 */
export async function connect(client: Client, chosen: Remote): Promise<Transport> {
  // A push is planned by what the place that it goes to holds.
  const { pushUrl } = chosen;
  const remote = { ...chosen, url: pushUrl ?? chosen.url };
  if (!await (pushUrl ? isHubAt : isKnownHub)(client, remote)) {
    const { gitTransport } = await import("../transport/git.ts");
    return gitTransport(client.repo, remote, pushUrl);
  }
  const { alongsideGit } = await import("./alongside_git.ts");
  return alongsideGit(client.repo, remote, (await overHttp(client, remote)).transport);
}

/** Whether a remote is a hub: as `hub enable` found it, or else as it says now. */
export async function isKnownHub(client: Client, remote: Remote): Promise<boolean> {
  if (!isHttp(remote.url)) return false;
  return enablementOf(client.repo, remote.name)?.isHub ?? await isHubAt(client, remote);
}

/** The built-in client. A hub that shows another RepoID than `expected` is not spoken to. */
export async function overHttp(
  client: Client,
  remote: Remote,
  expected?: string,
): Promise<Required<Connection>> {
  const [{ Endpoint }, { HttpTransport }, { ClientAuthenticator }] = await Promise.all([
    import("../transport/http/endpoint.ts"),
    import("../transport/http/transport.ts"),
    import("./authenticator.ts"),
  ]);
  const authenticator = new ClientAuthenticator(client, remote, expected);
  const endpoint = new Endpoint(client.repo, remote, authenticator);
  return { transport: new HttpTransport(client.repo, endpoint), endpoint };
}

/** Asks a remote whether it is a hub. One that does not answer may still be in git's reach. */
export async function isHubAt({ repo }: Client, remote: Remote): Promise<boolean> {
  if (!isHttp(remote.url)) return false;
  const { beginningOf, Endpoint } = await import("../transport/http/endpoint.ts");
  const { parseChallenge } = await import("../hub/auth/challenge.ts");
  try {
    using answer = await new Endpoint(repo, remote).send({
      method: "GET",
      path: "info/refs?service=git-upload-pack",
      headers: { "Git-Protocol": "version=2" },
    });
    return parseChallenge(answer.headers.get("WWW-Authenticate")) !== undefined ||
      (answer.status === 200 && (await beginningOf(answer)).includes("agent=waymark/"));
  } catch (error) {
    if (error instanceof WaymarkError) return false;
    throw error;
  }
}
