// What a key adds to capture: signed commits, the hub's records, and credentials to push with.
import type { Context } from "../../context.ts";
import { foreseen, misuse } from "../../errors.ts";
import { stat, writeAtomically } from "../../files.ts";
import type { Repository } from "../../git/repository.ts";
import { openHub } from "../../hub/hub.ts";
import { GENESIS_REF } from "../../hub/names.ts";
import { shellQuote } from "../../program.ts";
import { readKeySource } from "../../ssh/key_source.ts";
import { loadSigner } from "../../ssh/signer.ts";
import { enabledRemotes, enablementOf } from "../../sync/settings.ts";
import { defaultRemote, remoteNamed } from "../../transport/remote.ts";
import { defaultKey } from "../../verbs/key.ts";
import { disableHub, enableHub } from "../../verbs/sync/enable.ts";
import { type CaptureConfig, capturePath } from "../config.ts";
import { checkKey } from "../doctor/key.ts";
import { RUN_LAUNCHER } from "./launcher.ts";

/** All that git can make use of. A credential gives only those of them that the key holds. */
const GIT_RIGHTS = "repo.read,source.push,source.force-push,source.delete,hub.merge";

export interface KeyOptions {
  /** A path, or the key itself. By default `WAYMARK_KEY`, else git's `user.signingkey`. */
  readonly key?: string;
  readonly hub: CaptureConfig["hub"];
  /** The identity that the remote must have. With none, the one that it has is pinned. */
  readonly repoId?: string;
}

export interface Signing extends Pick<CaptureConfig, "hub"> {
  readonly key: string;
  readonly synced: { readonly remote: string; readonly repoId: string } | null;
  /** For the clone's git config. */
  readonly settings: Readonly<Record<string, readonly string[]>>;
  readonly todo: readonly string[];
}

/** Checks the key and, in a clone with no hub of its own yet, fetches its remote's. */
export async function prepareSigning(
  repo: Repository,
  context: Context,
  options: KeyOptions,
): Promise<Signing> {
  const key = await keyFile(repo, context, options.key);
  const todo: string[] = [];
  let synced: Signing["synced"] = null;
  try {
    synced = await startSync(repo, context, key, options);
  } catch (error) {
    if (options.repoId !== undefined) throw error;
    todo.push(`Hub: ${foreseen(error).message}; once the remote answers, run this again`);
  }
  const { state, detail, hint } = await checkKey({
    repo,
    context,
    config: { key, hub: options.hub },
  });
  if (state !== "ok") todo.push(`Key: ${detail}; ${hint}`);
  const settings = {
    "gpg.format": ["ssh"],
    "user.signingkey": [key],
    "commit.gpgsign": ["true"],
    ...credentialSettings(repo, key),
  };
  return { key, hub: options.hub, synced, settings, todo };
}

/** Git and the hooks need a file, so a key that was given as text is kept in the git directory. */
async function keyFile(repo: Repository, context: Context, given?: string): Promise<string> {
  const source = given ?? defaultKey(repo, context);
  if (!source) throw misuse("there is no key to sign with", "give --key FILE, or set WAYMARK_KEY");
  const { path, text } = readKeySource(source, context);
  await loadSigner(text, context);
  if (path && stat(path)?.isFile && !path.startsWith("/dev/")) return path;
  const kept = capturePath(repo, "key");
  writeAtomically(kept, `${text.trim().replaceAll("\r\n", "\n")}\n`, { mode: 0o600 });
  return kept;
}

async function startSync(
  repo: Repository,
  context: Context,
  key: string,
  { repoId }: KeyOptions,
): Promise<Signing["synced"]> {
  const remote = defaultRemote(repo, "push");
  const isSettled = repoId === undefined && repo.refs.get(GENESIS_REF) !== null;
  if (remote === undefined || isSettled) return null;
  const wasEnabled = enablementOf(repo, remote) !== undefined;
  using hub = openHub(repo, context);
  const replica = { repo, hub, context, signer: () => loadSigner(key, context) };
  // The code came from this remote already, so its identity is taken on first use, and shown.
  const found = await enableHub(replica, { remote, repoId, confirm: () => true });
  if (wasEnabled) return null;
  if (found.repoId !== null) return { remote, repoId: found.repoId };
  await disableHub(replica, { remote });
  return null;
}

/** Turns off the hub sync that `enable` turned on. */
export async function stopSync(repo: Repository, context: Context, remote: string): Promise<void> {
  if (!enablementOf(repo, remote)) return;
  using hub = openHub(repo, context);
  await disableHub({ repo, hub, context }, { remote });
}

/** Only hubs get the helper: a forge keeps the user's own. */
function credentialSettings(repo: Repository, key: string): Record<string, string[]> {
  const helper = `!${RUN_LAUNCHER} credential-helper --key ${
    shellQuote(key)
  } --capability ${GIT_RIGHTS}`;
  const urls = enabledRemotes(repo)
    .filter((name) => enablementOf(repo, name)?.isHub)
    .flatMap((name) => URL.parse(remoteNamed(repo.config, name).url) ?? [])
    .filter(({ protocol }) => /^https?:$/.test(protocol))
    .map(({ origin, pathname }) => origin + pathname.replace(/\/$/, ""));
  return Object.fromEntries(urls.flatMap((url) => [
    // An empty value drops the helpers before it, which would store each short-lived credential.
    [`credential.${url}.helper`, ["", helper]],
    [`credential.${url}.useHttpPath`, ["true"]],
  ]));
}
