/** Who is asking. The door turns this into rights, against the trust log as it stands then. */
export type Caller = Anonymous | KeyHolder | LocalUser | Replica;

/** A request with no proof of identity. */
export interface Anonymous {
  readonly kind: "anonymous";
  /** The server lets anyone write to a repository that has no genesis. */
  readonly open?: boolean;
}

/** A request over the network that proved possession of a key. */
export interface KeyHolder {
  readonly kind: "key";
  /** The key's fingerprint. */
  readonly subject: string;
  /** The capabilities that a delegated credential lists. Absent means all that the member holds. */
  readonly scope?: readonly string[];
}

/** A verb run on the repository's own files, which the user can read whatever their key holds. */
export interface LocalUser {
  readonly kind: "local";
  /** The fingerprint of the key that the verb signs with, if it signs. */
  readonly subject?: string;
}

/** History that this replica fetched: checked for structure, and left to the fold. */
export interface Replica {
  readonly kind: "replica";
  /** It came from a hub, whose own door has judged its rules. */
  readonly vouched: boolean;
  /** The user chose the remote's rules over local ones that have diverged from them. */
  readonly replace?: boolean;
}

/** A caller who proved nothing, on a server that is not open. */
export const ANONYMOUS: Anonymous = { kind: "anonymous" };
