import type * as crypto from "node:crypto";
import type * as zlib from "node:zlib";

// The native hash and deflate are several times faster than the JavaScript ones, but take longer
// to load than a small command takes to run. So they load once the work has paid for that.
const WORTH_LOADING = 3 * 1024 * 1024;
const COST_OF_A_CALL = 2048;

let work = 0;

/** Counts `size` bytes of hashing or deflating, and says whether the native code should do it. */
export function isBulk(size: number): boolean {
  work += size + COST_OF_A_CALL;
  return work > WORTH_LOADING;
}

let loadedZlib: typeof zlib | undefined;
let loadedCrypto: typeof crypto | undefined;

/** `node:zlib`, loaded on first use. */
export function nativeZlib(): typeof zlib {
  work = Infinity;
  return loadedZlib ??= globalThis.process.getBuiltinModule("node:zlib");
}

/** `node:crypto`, loaded on first use. */
export function nativeCrypto(): typeof crypto {
  work = Infinity;
  return loadedCrypto ??= globalThis.process.getBuiltinModule("node:crypto");
}
