/**
 * Ways to have git fetch a log from a repository that has erased one of its blobs. `git fetch`
 * cannot: the sender reads old blobs to build deltas on, and gives up at one that is gone.
 */

/** `fetch-pack` asks for no such deltas, which is enough where the erased record is here already. */
const FETCH_PACK = ["fetch-pack", "--quiet", "--no-progress", "--keep", "--stdin"];

/** Has the sender leave out what it has erased. That takes an account with a shell. */
const LENIENT_SENDER =
  `git -c 'uploadpack.packObjectsHook=f() { "$@" --missing=allow-promisor; }; f' upload-pack`;

/** How git says that the sending side could not make its pack. */
export const SENDER_FAILED = /corruption on the remote side|pack-objects died/;

/** The commands to try in turn. Each reads ref names from its input. */
export function fetchesAroundErasure(url: string): string[][] {
  return [[...FETCH_PACK, url], [...FETCH_PACK, `--upload-pack=${LENIENT_SENDER}`, url]];
}
