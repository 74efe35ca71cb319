/** The body of the module in which `@pkgjs/parseargs` copies every method of every built-in. */
const COPYING =
  /(?<=parseargs\/[^"\n]+\/primordials\.js"\(exports, module\) \{\n)[^]+?module\.exports = primordials;/;

/** `ObjectFreeze` is a static method, `ArrayPrototypeMap` takes its receiver first, `…Apply` a list. */
const ON_DEMAND = String.raw`module.exports = new Proxy({}, {
  get(_, name) {
    const [, type, onPrototype, first, rest, takesList] =
      /^(Array|Object|String)(Prototype)?(.)(.+?)(Apply)?$/.exec(name);
    const owner = onPrototype ? globalThis[type].prototype : globalThis[type];
    const method = owner[first.toLowerCase() + rest];
    return onPrototype ? (takesList ? method.apply : method.call).bind(method) : method;
  },
});`;

/**
 * The flag parser uses twenty of the 700 methods that it copies as it loads, and the copying takes a
 * sixth as long as Deno takes to start. In a chunk that holds it, this looks each up when asked for.
 */
export function withLazyPrimordials(code: string): string {
  return code.replace(COPYING, () => ON_DEMAND);
}
