import { failure } from "../errors.ts";
import type { Oid } from "../git/hash.ts";
import { compareNames } from "../git/order.ts";
import type { RefStore } from "../git/refs/store.ts";

/** A read-only view of the refs in which some have other values; null is "deleted". */
export function withRefs(refs: RefStore, tips: ReadonlyMap<string, Oid | null>): RefStore {
  function refuse(): never {
    throw failure("a preview of the refs cannot be written to");
  }
  return {
    get: (name) => tips.has(name) ? tips.get(name)! : refs.get(name),
    target: (name) => refs.target(name),
    list(prefix = "refs/", except) {
      const listed = refs.list(prefix, except).filter(({ name }) => !tips.has(name));
      for (const [name, id] of tips) {
        const isWanted = name.startsWith(prefix) && !(except && name.startsWith(except));
        if (id && isWanted) listed.push({ name, id });
      }
      return listed.sort((a, b) => compareNames(a.name, b.name));
    },
    setTarget: refuse,
    update: refuse,
    pack: refuse,
  };
}
