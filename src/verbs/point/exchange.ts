/** Points to and from a remote. */
import { failure, misuse } from "../../errors.ts";
import type { Oid } from "../../git/hash.ts";
import { openCatalog } from "../../point/catalog.ts";
import { fetchedTip, readPosition } from "../../point/position.ts";
import { headRef, parsePointRef } from "../../point/refs.ts";
import { resolvePoint } from "../../point/resolve.ts";
import { type Client, connect } from "../../sync/connect.ts";
import { codeToPush } from "../../sync/points/code_branch.ts";
import { fetchPoints, type Link } from "../../sync/points/fetch.ts";
import { type Pushed, pushPoints, type Selected } from "../../sync/points/push.ts";
import { chooseRemote, type RemoteChoice } from "../../transport/remote.ts";
import type { Scope } from "./scope.ts";

export interface PushOptions {
  /** A Point Branch or a Point; the current Point Branch by default. */
  readonly name?: string;
  readonly remote?: string;
  readonly withCode?: boolean;
  readonly codeBranch?: string;
  /** Lets Points be the first branch of a forge, and so its default one. */
  readonly allowDefault?: boolean;
}

export interface FetchReport {
  readonly remote: string;
  readonly branches: readonly { readonly name: string; readonly tip: Oid }[];
  readonly added: number;
  readonly redacted: number;
  readonly faults: readonly { readonly ref: string; readonly reason: string }[];
}

/** Publishes one lineage, and with it the code branch if asked. */
export async function push(
  client: Client,
  options: PushOptions = {},
): Promise<Pushed & { remote: string }> {
  const { repo, context } = client;
  if (options.codeBranch !== undefined && !options.withCode) {
    throw misuse("--code-branch says where the code goes", "add --with-code");
  }
  const selected = select(client, options.name);
  const code = options.withCode ? codeToPush(repo, context.env, options.codeBranch) : undefined;
  const link = await linkTo(client, { name: options.remote, direction: "push" });
  const pushed = await pushPoints(link, selected, { code, allowDefault: options.allowDefault });
  return { remote: link.transport.name, ...pushed };
}

/** Fetches all of a remote's Points. */
export async function fetch(client: Client, remote?: string): Promise<FetchReport> {
  const link = await linkTo(client, { name: remote, direction: "fetch" });
  const { listed, added, redacted, faults } = await fetchPoints(link);
  const branches = [...listed].flatMap(([name, tip]) => {
    const ref = parsePointRef(name);
    return ref?.kind === "head" && !faults.has(name) ? { name: ref.branch, tip } : [];
  });
  return {
    remote: link.transport.name,
    branches,
    added,
    redacted,
    faults: [...faults].map(([ref, { message }]) => ({ ref, reason: message })),
  };
}

export async function linkTo(client: Client, choice: RemoteChoice): Promise<Link> {
  const remote = chooseRemote(client.repo, choice);
  // Only a hub asks for a key, so the code that finds the user's is loaded only then.
  const signer = client.signer ?? (async () => {
    const { workspaceIn } = await import("../workspace.ts");
    using workspace = workspaceIn(client.repo, client.context);
    return await workspace.signer();
  });
  const { repo, context } = client;
  const transport = await connect({ ...client, repo, context, signer }, remote);
  return { repo, context, remote, transport };
}

function select({ repo }: Scope, name: string | undefined): Selected {
  using catalog = openCatalog(repo);
  const branch = name ?? readPosition(repo, catalog).branch;
  if (repo.refs.get(headRef(branch)) ?? fetchedTip(repo, catalog, branch)) return { branch };
  if (name !== undefined) return { point: resolvePoint(repo, catalog, name).id };
  throw failure(`Point Branch ${branch} has no Point yet`, "save one with `waymark point save`");
}
