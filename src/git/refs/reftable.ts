import type { HashKind, Oid } from "../hash.ts";
import { git, type GitLocation, runGit } from "../stock.ts";
import { isRefName } from "./name.ts";
import { checkUpdates, type Ref, RefConflict, type RefStore, type RefUpdate } from "./store.ts";

/** Git's `reftable` back end, reached through the user's git, which must be 2.45 or later. */
export class ReftableRefs implements RefStore {
  constructor(readonly location: GitLocation, readonly hash: HashKind) {}

  get(name: string): Oid | null {
    if (!isRefName(name)) return null;
    return this.#ask(["show-ref", "--verify", "--quiet", name]) === null
      ? null
      : git(this.location, ["show-ref", "--verify", "--hash", name]);
  }

  target(name: string): string | null {
    return isRefName(name) ? this.#ask(["symbolic-ref", "--quiet", "--no-recurse", name]) : null;
  }

  list(prefix: string = "refs/", except?: string): Ref[] {
    const folder = prefix.slice(0, prefix.lastIndexOf("/") + 1) || "refs/";
    if (!isRefName(`${folder}x`)) return [];
    const format = "--format=%(objectname) %(refname) %(symref)";
    return git(this.location, ["for-each-ref", format, folder])
      .split("\n")
      .map((line) => line.split(" "))
      .flatMap(([id, name, target]) =>
        name?.startsWith(prefix) ? [{ name, id, ...target && { target } }] : []
      )
      .filter(({ name }) => !except || !name.startsWith(except));
  }

  update(updates: readonly RefUpdate[]): void {
    checkUpdates(updates, this.hash);
    const { zero } = this.hash;
    const input = updates.map(({ name, from, to }) =>
      `update ${name} ${to ?? zero} ${from ?? zero}\n`
    );
    try {
      const patient = ["-c", "reftable.lockTimeout=5000"];
      git(this.location, [...patient, "update-ref", "--stdin"], { input: input.join("") });
    } catch (error) {
      const moved = updates.find(({ name, from }) => this.get(name) !== from);
      throw moved ? new RefConflict(moved.name) : error;
    }
  }

  pack(): void {
    git(this.location, ["pack-refs", "--all"]);
  }

  /** Git answers "no" with exit code 1, and anything worse with a higher one. */
  #ask(args: readonly string[]): string | null {
    const result = runGit(this.location, args, { accept: [1] });
    return result.code === 0 ? result.text : null;
  }
}
