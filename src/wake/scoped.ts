import type { Context } from "../context.ts";
import { failure } from "../errors.ts";
import { PROGRAM_FOLDER, type Right, RIGHTS } from "../program.ts";

/** The last message of every worker. The runtime has no event for a worker that closed itself. */
const CLOSED = "closed";

/** The paths, hosts, programs and variables that a worker is given. No right is given whole. */
export type Permissions = Partial<Record<Right, readonly string[]>>;

/** A running worker, as the supervisor holds it. */
export interface Scoped<In> {
  post(message: In): void;
  /** Resolves when the worker has closed itself, and rejects if it crashed. */
  readonly closed: Promise<void>;
}

/** A worker's own end of the line. */
export interface Supervisor<Out> {
  post(message: Out): void;
  close(): void;
}

/** Starts a worker that has these permissions and no others, besides reading Waymark's own code. */
export function startWorker<In, Out>(
  url: URL | string,
  permissions: Permissions,
  onMessage: (message: Out) => void,
): Scoped<In> {
  const worker = new Worker(url, { type: "module", deno: { permissions: granted(permissions) } });
  const closed = new Promise<void>((resolve, reject) => {
    worker.onmessage = ({ data }) => (data === CLOSED ? resolve() : onMessage(data));
    worker.onerror = (event) => {
      event.preventDefault();
      reject(failure(`a worker stopped: ${event.message}`));
    };
  }).finally(() => worker.terminate());
  return { post: (message) => worker.postMessage(message), closed };
}

function granted(permissions: Permissions): Deno.PermissionOptionsObject {
  const all = { ...permissions, read: [PROGRAM_FOLDER, ...permissions.read ?? []] };
  // To Deno's own flags an empty list means everything, so it is never passed one.
  const lists = RIGHTS.map((right) => [right, all[right]?.length ? [...all[right]] : false]);
  return { ...Object.fromEntries(lists), ffi: false, import: false };
}

/** In a worker: takes the supervisor's messages, and gives the means to answer. */
export function joinSupervisor<In, Out>(onMessage: (message: In) => void): Supervisor<Out> {
  const port = self as unknown as MessagePort;
  port.onmessage = ({ data }) => onMessage(data);
  return { post: (message) => port.postMessage(message), close: () => port.postMessage(CLOSED) };
}

/** The surroundings of work in a worker, which is given no environment. */
export function workerContext(cwd: string, warn: (message: string) => void): Context {
  return { cwd, env: {}, now: () => new Date(), warn };
}
