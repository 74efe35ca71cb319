/** Choosing how to reach a remote. */
import type { Context } from "../context.ts";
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
  if (!await isHub(client, remote, { probe: pushUrl !== undefined })) {
    const { gitTransport } = await import("../transport/git/transport.ts");
    return gitTransport(client.repo, remote, pushUrl);
  }
  const [{ alongsideGit }, { overHttp }] = await Promise.all([
    import("./alongside_git.ts"),
    import("./hub_client.ts"),
  ]);
  return alongsideGit(client.repo, remote, overHttp(client, remote).transport);
}

/** Whether a remote is a hub: as `hub enable` found it, or else, or with `probe`, as it says now. */
export async function isHub(client: Client, remote: Remote, { probe = false }): Promise<boolean> {
  if (!isHttp(remote.url)) return false;
  const recorded = probe ? undefined : enablementOf(client.repo, remote.name)?.isHub;
  return recorded ?? await (await import("./hub_client.ts")).answersAsHub(client, remote);
}
