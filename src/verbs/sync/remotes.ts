/** Standing remotes: the hubs that `serve` forwards a repository's changes to. */
import { misuse } from "../../errors.ts";
import { isRefName } from "../../git/refs/name.ts";
import type { Repository } from "../../git/repository.ts";
import { generateKey } from "../../ssh/generate.ts";
import { parsePrivateKey } from "../../ssh/private_key.ts";
import { formatPublicKey, parsePublicKey } from "../../ssh/public_key.ts";
import { Ledger } from "../../sync/ledger.ts";
import { urlOf } from "../../sync/link.ts";
import {
  DEFAULT_PATTERNS,
  pendingRefs,
  POINTS_PATTERN,
  SESSIONS_PATTERN,
} from "../../sync/standing/selection.ts";
import {
  addStandingRemote,
  listStandingRemotes,
  readForwardState,
  removeStandingRemote,
  type StandingRemote,
} from "../../sync/standing/store.ts";
import { isSecure } from "../../transport/url.ts";

interface Place {
  readonly repo: Repository;
}

export interface RemoteOptions {
  readonly name: string;
  readonly url: string;
  /** Ref patterns to send, in place of pull requests, tasks, branches and tags. */
  readonly refs?: readonly string[];
  readonly sessions?: boolean;
  readonly points?: boolean;
  /** The text of the key to sign with. With none, the remote gets a new key of its own. */
  readonly privateKey?: string;
}

/** A standing remote, and how far behind it is. */
export interface RemoteView extends StandingRemote {
  readonly fingerprint: string;
  /** How many refs it has yet to take. */
  readonly lag: number;
  /** When it last held everything. */
  readonly syncedAt: string | null;
  readonly failingSince: string | null;
  readonly lastError: string | null;
}

/** Registers a remote. It takes nothing until its key is a member there. */
export async function addRemote({ repo }: Place, options: RemoteOptions): Promise<RemoteView> {
  const { name, refs = [], sessions, points, privateKey } = options;
  const url = checkUrl(options.url);
  const patterns = [
    ...refs.length > 0 ? refs.map(checkPattern) : DEFAULT_PATTERNS,
    ...sessions ? [SESSIONS_PATTERN] : [],
    ...points ? [POINTS_PATTERN] : [],
  ];
  const { text, publicKey } = privateKey
    ? plainKey(privateKey)
    : await generateKey(`remote ${name}`);
  const remote = { name, url, refs: [...new Set(patterns)], publicKey: formatPublicKey(publicKey) };
  addStandingRemote(repo, remote, text);
  return viewOf(repo, remote);
}

export function listRemotes({ repo }: Place): RemoteView[] {
  return listStandingRemotes(repo).map((remote) => viewOf(repo, remote));
}

/** Stops forwarding to a remote, and deletes its key. The key's grant is the caller's to revoke. */
export function removeRemote({ repo }: Place, name: string): { name: string; fingerprint: string } {
  const remote = removeStandingRemote(repo, name);
  new Ledger(repo, urlOf(repo, remote)).discard();
  return { name, fingerprint: parsePublicKey(remote.publicKey).fingerprint };
}

function viewOf(repo: Repository, remote: StandingRemote): RemoteView {
  const { syncedAt, failingSince, lastError } = readForwardState(repo, remote);
  return {
    ...remote,
    fingerprint: parsePublicKey(remote.publicKey).fingerprint,
    lag: pendingRefs(repo, remote, new Ledger(repo, urlOf(repo, remote)).tips()).length,
    syncedAt,
    failingSince,
    lastError,
  };
}

function checkUrl(text: string): string {
  const url = URL.parse(text);
  if (!url || !isSecure(url)) {
    throw misuse(
      "a standing remote needs an https URL, or an http one on this machine",
      "for SSH or a path, run `waymark hub sync --remote` from a timer",
    );
  }
  if (url.username || url.password || url.search || url.hash) {
    throw misuse("a standing remote's URL holds no credential or query", "it signs with its key");
  }
  return url.href;
}

function checkPattern(pattern: string): string {
  if (pattern.startsWith("refs/") && isRefName(pattern.replace(/\*$/, "x"))) return pattern;
  throw misuse(`${pattern} is not a ref pattern`, "give a full name, or a prefix that ends in *");
}

function plainKey(text: string): ReturnType<typeof parsePrivateKey> {
  const key = parsePrivateKey(text);
  if (key.seed !== null) return key;
  throw misuse("a standing remote's key must sign by itself: no passphrase, and no hardware");
}
