/** The standing remotes of a repository, their keys and how their last forward went. */
import * as z from "zod/mini";
import { messageOf, misuse, notFound } from "../../errors.ts";
import { lockFile, readText, remove, writeAtomically } from "../../files.ts";
import type { Repository } from "../../git/repository.ts";
import { formatJson, parseJson } from "../../json.ts";

type Place = Pick<Repository, "commonDir">;

/** A name is also a file name. */
const NAME = /^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$/;

const standingRemote = z.object({
  name: z.string().check(z.regex(NAME)),
  url: z.string(),
  /** Full ref names; a final `*` makes a prefix. */
  refs: z.array(z.string()),
  /** The public half of the key that it signs with. */
  publicKey: z.string(),
});

const remotesFile = z.object({ version: z.literal(1), remotes: z.array(standingRemote) });

const forwardState = z.object({
  version: z.literal(1),
  /** When the remote last held everything. */
  syncedAt: z.nullable(z.string()),
  /** When the present run of failures began. */
  failingSince: z.nullable(z.string()),
  failures: z.int(),
  lastError: z.nullable(z.string()),
  /** A remote that could not be reached is left alone until then. */
  restsUntil: z.nullable(z.string()),
});

/** A remote that this repository forwards its changes to. */
export type StandingRemote = z.infer<typeof standingRemote>;

export type ForwardState = z.infer<typeof forwardState>;

/** The state of a remote that nothing has gone wrong with. */
export const UNTROUBLED: ForwardState = {
  version: 1,
  syncedAt: null,
  failingSince: null,
  failures: 0,
  lastError: null,
  restsUntil: null,
};

export function listStandingRemotes(repo: Place): StandingRemote[] {
  const path = listPath(repo);
  const text = readText(path);
  return text === undefined
    ? []
    : parseJson(remotesFile, text, path, "repair or delete it").remotes;
}

/** Stores a remote with its private key, which only this user can read. */
export function addStandingRemote(repo: Place, remote: StandingRemote, privateKey: string): void {
  if (!NAME.test(remote.name)) {
    throw misuse("a remote's name is up to 64 letters, digits, dots, dashes and underscores");
  }
  edit(repo, (remotes) => {
    if (remotes.some(({ name }) => name.toLowerCase() === remote.name.toLowerCase())) {
      throw misuse(`there is already a remote named ${remote.name}`, "remove it first");
    }
    writeAtomically(keyPath(repo, remote), privateKey, { mode: 0o600 });
    return [...remotes, remote];
  });
}

/** Forgets a remote, and deletes its key. */
export function removeStandingRemote(repo: Place, name: string): StandingRemote {
  const remote = listStandingRemotes(repo).find((remote) => remote.name === name);
  if (!remote) throw notFound(`there is no remote named ${name}`, "see `waymark remote list`");
  edit(repo, (remotes) => remotes.filter((other) => other.name !== name));
  remove(keyPath(repo, remote));
  remove(statePath(repo, remote));
  return remote;
}

export function keyPath({ commonDir }: Place, { name }: StandingRemote): string {
  return `${commonDir}/waymark/remotes/${name}.key`;
}

/** This is only a report: what is still to be sent is worked out from the refs. */
export function readForwardState(repo: Place, remote: StandingRemote): ForwardState {
  const path = statePath(repo, remote);
  const text = readText(path);
  try {
    return text === undefined ? UNTROUBLED : parseJson(forwardState, text, path);
  } catch (error) {
    return { ...UNTROUBLED, failures: 1, lastError: messageOf(error) };
  }
}

export function writeForwardState(repo: Place, remote: StandingRemote, state: ForwardState): void {
  writeAtomically(statePath(repo, remote), formatJson(state), { durable: false });
}

function statePath({ commonDir }: Place, { name }: StandingRemote): string {
  return `${commonDir}/waymark/remotes/${name}.json`;
}

function listPath({ commonDir }: Place): string {
  return `${commonDir}/waymark/remotes.json`;
}

function edit(repo: Place, change: (remotes: StandingRemote[]) => StandingRemote[]): void {
  using _lock = lockFile(`${listPath(repo)}.lock`);
  const remotes = change(listStandingRemotes(repo));
  writeAtomically(listPath(repo), formatJson({ version: 1, remotes }));
}
