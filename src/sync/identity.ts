/** A remote must keep the identity that it first showed, and that must be this repository's. */
import { messageOf, refusal, type WaymarkError } from "../errors.ts";
import type { Oid } from "../git/hash.ts";
import { Quarantine } from "../git/objects/quarantine.ts";
import type { Repository } from "../git/repository.ts";
import { GENESIS_REF } from "../hub/names.ts";
import { repoIdOf } from "../hub/trust/genesis.ts";
import { addPin, listPins, pinnedIdentity } from "./known_repos.ts";
import type { Link } from "./link.ts";

/** A repository's own RepoID, if it has one. */
export function identityOf({ refs, objects }: Repository): string | undefined {
  const genesis = refs.get(GENESIS_REF);
  return genesis === null ? undefined : repoIdOf(objects, genesis);
}

/** Throws unless the remote, which lists this genesis, is the repository that is meant. */
export async function checkIdentity(link: Link, genesis: Oid | undefined): Promise<void> {
  const { repo, context } = link.replica;
  const own = identityOf(repo);
  const isOurs = genesis === undefined || genesis === repo.refs.get(GENESIS_REF);
  const shown = isOurs ? own : await identityAt(link, genesis);
  const pinned = link.isUpstream ? pinnedIdentity(context, link.url) : undefined;
  if (pinned !== undefined && shown !== pinned) throw changedIdentity(link.url, pinned, shown);
  if (own !== undefined && !isOurs) throw changedIdentity(link.url, own, shown);
  if (link.repoId !== undefined && shown !== link.repoId) {
    throw refusal(
      `${link.url} has ${shown ? `the identity ${shown}` : "no identity"}, not ${link.repoId}`,
      "check the URL and the RepoID with its operator",
    );
  }
  if (shown === undefined || pinned !== undefined || !link.isUpstream) return;

  const elsewhere = listPins(context).find(({ repoId }) => repoId === shown);
  if (elsewhere) context.warn(`${link.url} has the identity already known at ${elsewhere.url}`);
  if (own === undefined && link.repoId === undefined && !link.accept?.(shown)) {
    throw refusal(
      `${link.url} has the identity ${shown}, which is not trusted here yet`,
      `if its operator confirms that, run \`waymark hub enable ${link.name} --repo-id ${shown}\``,
    );
  }
  try {
    addPin(context, { url: link.url, repoId: shown });
  } catch (error) {
    // The genesis in this repository holds the remote to its identity all the same.
    context.warn(`could not pin ${link.url}: ${messageOf(error)}`);
  }
}

/** The error that stops every hub operation with a remote. */
export function changedIdentity(url: string, expected: string, shown?: string): WaymarkError {
  return refusal(
    `the identity of ${url} is not the one known here: expected ${expected}, found ${
      shown ?? "none"
    }`,
    `if it was replaced on purpose, run \`waymark hub forget ${url}\` and clone it afresh`,
  );
}

async function identityAt({ replica, transport }: Link, genesis: Oid): Promise<string> {
  using quarantine = new Quarantine(replica.repo);
  await transport.fetch([{ name: GENESIS_REF, id: genesis }], { into: quarantine });
  return repoIdOf(quarantine, genesis);
}
