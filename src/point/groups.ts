import type { Oid } from "../git/hash.ts";
import type { ObjectType } from "../git/object.ts";
import { Quarantine } from "../git/objects/quarantine.ts";
import type { Repository } from "../git/repository.ts";
import { CHAIN_BYTES } from "./limits.ts";

/** An object of this size gains nothing by waiting for others, and is not worth a copy. */
const LARGE_BYTES = 256 * 1024;

/**
 * Runs `work`, which writes Points to the repository that it is given, and then stores them. Objects
 * reach the disk far sooner in groups than one by one. To sign a Point, git needs them at once.
 */
export function inGroups<T>(repo: Repository, work: (repo: Repository) => T): T {
  if (repo.config.boolean("commit.gpgsign")) return work(repo);
  using objects = new Group(repo);
  const result = work({ ...repo, objects });
  objects.admit();
  return result;
}

class Group extends Quarantine {
  #bytes = 0;

  override write(type: ObjectType, bytes: Uint8Array): Oid {
    if (bytes.length >= LARGE_BYTES) return this.repo.objects.write(type, bytes);
    this.#bytes += bytes.length;
    if (this.#bytes > CHAIN_BYTES) {
      this.admit();
      this.#bytes = bytes.length;
    }
    return super.write(type, bytes.slice());
  }
}
