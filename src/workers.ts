/**
 * Workers with narrow rights. A worker and its supervisor each offer the other an object of
 * functions, and those are all that either can make the other do.
 */
import type { Context } from "./context.ts";
import { failure, messageOf } from "./errors.ts";
import { PROGRAM_FOLDER, RIGHTS } from "./program.ts";
import type { Permissions } from "./scopes.ts";

/** Functions that another thread may call. Their arguments and results are copied. */
type Offer<T> = { readonly [Name in keyof T]: (...args: never[]) => unknown };

/** The thread at the other end. Calls start there in the order that they were made. */
export interface Peer<T extends Offer<T>> {
  /** Calls a function and waits for nothing. If it throws, that thread crashes. */
  tell<Name extends keyof T>(name: Name, ...args: Parameters<T[Name]>): void;
  /** Calls a function for its result. Of an error, only the message comes back. */
  ask<Name extends keyof T>(
    name: Name,
    ...args: Parameters<T[Name]>
  ): Promise<Awaited<ReturnType<T[Name]>>>;
}

/** A running worker, as its supervisor holds it. Once it has ended, whatever is asked rejects. */
export interface Scoped<T extends Offer<T>> extends Peer<T> {
  /** Rejects if the worker crashes. */
  readonly crashed: Promise<never>;
  /** Ends the worker, once it has answered all that it was asked. */
  close(): Promise<void>;
}

/** The least that a supervisor offers. */
export interface Warned {
  warn(message: string): void;
}

/** A call that has a ticket is answered under the same one. */
type Message =
  | { readonly name: string; readonly args: unknown[]; readonly ticket?: number }
  | { readonly ticket: number; readonly result?: unknown; readonly error?: string };

/** Starts a worker that has these permissions and no others, besides reading Waymark's own code. */
export function startWorker<Theirs extends Offer<Theirs>>(
  url: URL,
  permissions: Permissions,
  offer: object,
): Scoped<Theirs> {
  const worker = new Worker(url, { type: "module", deno: { permissions: granted(permissions) } });
  const line = new Line<Theirs>(worker, offer);
  const { promise: crashed, reject } = Promise.withResolvers<never>();
  // An owner that only asks hears of a crash that way.
  crashed.catch(() => {});
  worker.onerror = (event) => {
    event.preventDefault();
    const error = failure(`a worker stopped: ${event.message}`);
    line.cut(error);
    reject(error);
  };
  async function close(): Promise<void> {
    await line.answered();
    line.cut(failure("the worker has ended"));
    worker.terminate();
  }
  return { ...line.peer, crashed, close };
}

/** In a worker: offers these functions to the supervisor, and gives the means to call it. */
export function joinSupervisor<Theirs extends Offer<Theirs>>(offer: object): Peer<Theirs> {
  return new Line<Theirs>(self as unknown as Worker, offer).peer;
}

/** The surroundings of work in a worker, which is given no environment. */
export function workerContext(cwd: string, warn: (message: string) => void): Context {
  return { cwd, env: {}, now: () => new Date(), warn };
}

function granted(permissions: Permissions): Deno.PermissionOptionsObject {
  const all = { ...permissions, read: [PROGRAM_FOLDER, ...permissions.read ?? []] };
  // To Deno's own flags an empty list means everything, so it is never passed one.
  const lists = RIGHTS.map((right) => [right, all[right]?.length ? [...all[right]] : false]);
  return { ...Object.fromEntries(lists), ffi: false, import: false };
}

/** One end of the line between two threads. */
class Line<Theirs extends Offer<Theirs>> {
  readonly #waiting = new Map<number, PromiseWithResolvers<never>>();
  #lastTicket = 0;
  #cutBy: Error | undefined;

  constructor(private readonly port: Worker, offer: object) {
    const functions = new Map(Object.entries(offer));
    port.onmessage = ({ data: message }: MessageEvent<Message>) => {
      if (!("name" in message)) return this.#settle(message);
      const { name, args, ticket } = message;
      if (ticket === undefined) return void functions.get(name)(...args);
      Promise.try(functions.get(name), ...args).then(
        (result) => port.postMessage({ ticket, result }),
        (error) => port.postMessage({ ticket, error: messageOf(error) }),
      );
    };
  }

  readonly peer: Peer<Theirs> = {
    tell: (name, ...args) => this.port.postMessage({ name, args }),
    ask: (name, ...args) => {
      if (this.#cutBy) return Promise.reject(this.#cutBy);
      const ticket = ++this.#lastTicket;
      this.port.postMessage({ name, args, ticket });
      const answer = Promise.withResolvers<never>();
      this.#waiting.set(ticket, answer);
      return answer.promise;
    },
  };

  /** Resolves when all that has been asked so far has its answer. */
  async answered(): Promise<void> {
    await Promise.allSettled(this.#waiting.values().map(({ promise }) => promise));
  }

  /** No answer will come now. */
  cut(error: Error): void {
    this.#cutBy = error;
    for (const { reject } of this.#waiting.values()) reject(error);
  }

  #settle({ ticket, result, error }: Exclude<Message, { name: string }>): void {
    const answer = this.#waiting.get(ticket)!;
    this.#waiting.delete(ticket);
    if (error === undefined) answer.resolve(result as never);
    else answer.reject(failure(error));
  }
}
