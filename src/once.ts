/**
 * A value that is made on first use, and then kept. Schemas are declared this way, so that a command
 * builds only those that it parses with.
 */
export function once<T>(make: () => T): () => T {
  let made: { readonly value: T } | undefined;
  return () => (made ??= { value: make() }).value;
}
