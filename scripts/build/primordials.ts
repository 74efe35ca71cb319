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
 * sixth as long as Deno takes to start. This gives a stand-in for the module that does it, which looks
 * each up when asked for.
 */
export function lazyPrimordials(path: string): string | undefined {
  return /parseargs.internal.primordials\.js$/.test(path) ? ON_DEMAND : undefined;
}
