/** Transcript side objects travel only on request, and only to and from a hub. */
import { foreseen, misuse } from "../errors.ts";
import type { Repository } from "../git/repository.ts";
import { parseLogRef } from "../hub/names.ts";
import { openTranscript, putTranscript, transcriptSize } from "../hub/transcripts.ts";
import type { Endpoint } from "../transport/http/endpoint.ts";
import { remoteNamed } from "../transport/remote.ts";
import { type Link, openLink, type Replica } from "./link.ts";
import { enabledRemotes, enablementOf, SESSION_PREFIX } from "./settings.ts";

/** Brings one transcript from the first hub that keeps it. False if none does. */
export async function fetchTranscript(
  replica: Replica,
  session: string,
  hash: string,
): Promise<boolean> {
  const { repo } = replica;
  for (const name of enabledRemotes(repo).filter((name) => enablementOf(repo, name)?.isHub)) {
    const { endpoint } = await openLink(replica, remoteNamed(repo.config, name));
    if (endpoint && await download(repo, endpoint, { session, hash })) return true;
  }
  return false;
}

/** For the sessions that both sides hold, copies each transcript to the side that lacks it. */
export async function exchangeTranscripts(
  { replica, endpoint, name, ledger }: Link,
): Promise<string[]> {
  if (!endpoint) throw misuse(`${name} is not a hub, and only a hub keeps transcripts`);
  const copied: string[] = [];
  for (const log of ledger.tips([SESSION_PREFIX]).keys().map(parseLogRef)) {
    if (log === null) continue;
    for (const { hash } of (await replica.hub.session(log.id))?.transcripts ?? []) {
      const copy = transcriptSize(replica.repo, hash) === null ? download : upload;
      if (await copy(replica.repo, endpoint, { session: log.id, hash })) copied.push(hash);
    }
  }
  return copied;
}

/** A transcript, and a session that names it. */
interface Named {
  readonly session: string;
  readonly hash: string;
}

async function download(repo: Repository, endpoint: Endpoint, named: Named): Promise<boolean> {
  using answer = await endpoint.request({ method: "GET", path: pathOf(named) }).catch(unlessAbsent);
  if (answer) await putTranscript(repo, answer.body, named.hash);
  return answer !== undefined;
}

async function upload(repo: Repository, endpoint: Endpoint, named: Named): Promise<boolean> {
  const path = pathOf(named);
  using present = await endpoint.request({ method: "HEAD", path }).catch(unlessAbsent);
  if (present) return false;
  const body = (): AsyncIterable<Uint8Array> | [] => openTranscript(repo, named.hash) ?? [];
  using _stored = await endpoint.request({ method: "PUT", path, body });
  return true;
}

function pathOf({ session, hash }: Named): string {
  return `hub/sessions/${encodeURIComponent(session)}/transcripts/${hash.replace(/^sha256:/, "")}`;
}

/** Keeping transcripts is each replica's own choice, so an absent one is no fault. */
function unlessAbsent(error: unknown): undefined {
  if (foreseen(error).kind !== "not-found") throw error;
}
