import type { Context } from "../context.ts";
import type { Repository } from "../git/repository.ts";
import type { Signer } from "../ssh/signer.ts";
import { gitTransport } from "../transport/git.ts";
import type { Remote } from "../transport/remote.ts";
import type { Transport } from "../transport/transport.ts";

/** Who is connecting: a repository, and the key to show a hub if there is one. */
export interface Client {
  readonly repo: Repository;
  readonly context: Context;
  signer?(): Promise<Signer>;
}

/** The transport that suits a remote. */
export function connect({ repo }: Client, remote: Remote): Promise<Transport> {
  return Promise.resolve(gitTransport(repo, remote));
}
