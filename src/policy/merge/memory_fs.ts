import type { PromiseFsClient } from "isomorphic-git";
import { decode, encode } from "../../bytes.ts";

/** As much of a file system as isomorphic-git needs to merge loose objects, held in a map. */
export function memoryFs(): PromiseFsClient {
  const files = new Map<string, Uint8Array>();

  function missing(): Promise<never> {
    return Promise.reject(Object.assign(new Error("no such file"), { code: "ENOENT" }));
  }

  function readFile(path: string, options?: { encoding?: string }): Promise<Uint8Array | string> {
    const content = files.get(path);
    if (!content) return missing();
    return Promise.resolve(options?.encoding ? decode(content) : content);
  }

  function writeFile(path: string, content: Uint8Array | string): Promise<void> {
    files.set(path, typeof content === "string" ? encode(content) : content);
    return Promise.resolve();
  }

  return {
    promises: {
      readFile,
      writeFile,
      stat: missing,
      lstat: missing,
      readdir: missing,
      readlink: missing,
      symlink: missing,
      unlink: missing,
      mkdir: missing,
      rmdir: missing,
    },
  };
}
