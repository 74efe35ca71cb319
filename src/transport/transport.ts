import type { Oid } from "../git/hash.ts";
import type { Quarantine } from "../git/objects/quarantine.ts";
import type { Ref, RefUpdate } from "../git/refs/store.ts";

/** Where logs are. Unlike other histories, one may lack a blob that was redacted. */
export const LOGS = "refs/hub/";

/** The way from one repository to one remote. It moves objects, and the remote's refs. */
export interface Transport {
  /** What to call the remote in messages. Holds no credential. */
  readonly name: string;
  /** The remote's refs whose names start with any of `prefixes`. */
  listRefs(prefixes: readonly string[]): Promise<Map<string, Oid>>;
  /** As `listRefs`, for a caller that may not need to read the answer if its mark is `known`. */
  survey(prefixes: readonly string[], known?: string): Promise<Survey>;
  /** Brings the objects that these listed refs reach. Moves no ref: see `keepNewPacks`. */
  fetch(wants: readonly Ref[], options?: FetchOptions): Promise<void>;
  /**
   * Moves each remote ref if it is still at `from`, and answers in the order asked. That is the
   * only condition: a caller that must not force checks that `to` descends from `from`.
   */
  push(updates: readonly RefUpdate[], options?: PushOptions): Promise<PushResult[]>;
}

/** A listing that has not been read yet. */
export interface Survey {
  /** Two surveys of the same prefixes with the same mark hold the same refs. `null` says nothing. */
  readonly mark: string | null;
  read(): Promise<Map<string, Oid>>;
}

export interface FetchOptions {
  /** Commits whose history is here already, so that the remote can leave it out. */
  readonly haves?: readonly Oid[];
  /** Where the objects wait to be judged. With none, they go straight into the repository. */
  readonly into?: Quarantine;
  /** In a shallow clone, also brings the history that was cut from these refs. */
  readonly complete?: boolean;
}

export interface PushOptions {
  /** Every ref moves, or none does. */
  readonly atomic?: boolean;
  /** This push is made by a `pre-push` hook, which must not be run again for it. */
  readonly fromHook?: boolean;
}

/** What became of one update. */
export interface PushResult {
  readonly update: RefUpdate;
  /**
   * `stale`: the ref was not at `from`, so list it and try again. `refused`: the remote will not
   * have it. `aborted`: another ref of an atomic push failed.
   */
  readonly status: "ok" | "stale" | "refused" | "aborted";
  /** The remote's own words; empty when all went well. */
  readonly reason: string;
}
