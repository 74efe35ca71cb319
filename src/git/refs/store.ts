import { dirname } from "pathe";
import { misuse, WaymarkError } from "../../errors.ts";
import { type HashKind, isOid, type Oid } from "../hash.ts";
import { checkRefName } from "./name.ts";

export interface Ref {
  readonly name: string;
  readonly id: Oid;
  /** In a listing, the ref that a symbolic one names. */
  readonly target?: string;
}

/** A compare-and-swap of one ref. `null` is "absent": so `to: null` deletes. */
export interface RefUpdate {
  readonly name: string;
  readonly from: Oid | null;
  readonly to: Oid | null;
}

/** A repository's refs. */
export interface RefStore {
  /** The id that a full ref name or `HEAD` leads to, through symbolic refs. */
  get(name: string): Oid | null;
  /** The ref that a symbolic ref names, born or not; `null` for any other ref. */
  target(name: string): string | null;
  /** The refs whose names start with `prefix`, in git's order. The folder `except` costs nothing. */
  list(prefix?: string, except?: `${string}/`): Ref[];
  /**
   * Applies every update or none, on disk before it returns. Throws `RefConflict` if a ref is not
   * at its `from`. An update whose `from` and `to` are equal only checks.
   */
  update(updates: readonly RefUpdate[]): void;
  /** Compacts the refs that start with `prefix`, so that listing them is quick. */
  pack(prefix?: string): void;
}

/** A ref was not where an update expected it: someone else moved it first. */
export class RefConflict extends WaymarkError {
  constructor(readonly ref: string) {
    super("failed", `${ref} was moved by someone else`, "try again");
  }
}

/** Throws unless each update names a distinct, valid ref and moves it to an id or deletes it. */
export function checkUpdates(updates: readonly RefUpdate[], hash: HashKind): void {
  const seen = new Set<string>();
  for (const { name, to } of updates) {
    checkRefName(name);
    if (seen.has(name)) throw misuse(`${name} is updated twice in one transaction`);
    if (to !== null && (!isOid(hash, to) || to === hash.zero)) {
      throw misuse(`${name} cannot point to ${JSON.stringify(to)}, which is no ${hash.name} id`);
    }
    seen.add(name);
  }
}

/** The ref that leaves no room for a new one, as a name cannot be both a ref and a folder of refs. */
export function clashWith(
  refs: { get(name: string): Oid | null; list(prefix: string): readonly Ref[] },
  name: string,
): string | undefined {
  for (let above = dirname(name); above.includes("/"); above = dirname(above)) {
    if (refs.get(above)) return above;
  }
  return refs.list(`${name}/`).at(0)?.name;
}
