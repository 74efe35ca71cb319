import type { Oid } from "../git/hash.ts";
import type { RefStore } from "../git/refs/store.ts";

/** A view of the refs in which some have other values. It is only for reading them one by one. */
export function withRefs(refs: RefStore, tips: ReadonlyMap<string, Oid>): RefStore {
  function refuse(): never {
    throw new TypeError("a preview only reads single refs");
  }
  return {
    get: (name) => tips.get(name) ?? refs.get(name),
    target: (name) => refs.target(name),
    list: refuse,
    update: refuse,
    pack: refuse,
  };
}
