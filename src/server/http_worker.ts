/** Answers requests. It has the root folder and its port, and cannot spawn or connect out. */
import { messageOf } from "../errors.ts";
import { nativeCrypto, nativeZlib } from "../git/bulk.ts";
import { joinSupervisor, workerContext } from "../workers.ts";
import { afterWrite } from "./after_write.ts";
import type { Listening } from "./connections.ts";
import { listen } from "./listen.ts";
import type { ServerSettings } from "./settings.ts";
import type { ForHttp } from "./supervisor.ts";

/** Log lines go to the supervisor in batches, as a message costs more than a small request. */
const LOG_BATCH_MS = 50;

let listening: Listening;
const lines: string[] = [];

const http = {
  /** Gives the port that it has taken. */
  listen(settings: ServerSettings): number {
    const context = workerContext(settings.root, warn);
    listening = listen({
      settings,
      context,
      applied: afterWrite(settings, context, supervisor),
      upkeep: ({ name }, task) => supervisor.ask("upkeep", name, task),
      log,
    });
    return listening.port;
  },
  /** A server always repays the native code, and no request should wait for it to load. */
  warmUp(): void {
    nativeCrypto();
    nativeZlib();
  },
  async stop(): Promise<void> {
    await listening.close();
    flushLog();
  },
};

export type HttpWorker = typeof http;

const supervisor = joinSupervisor<ForHttp>(http);

// One request's stray rejection, as from a stream whose client left, must not end every other.
globalThis.addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  warn(messageOf(event.reason));
});

function warn(message: string): void {
  supervisor.tell("warn", message);
}

function log(line: string): void {
  if (lines.push(line) === 1) setTimeout(flushLog, LOG_BATCH_MS);
}

function flushLog(): void {
  if (lines.length > 0) supervisor.tell("log", lines.splice(0).join("\n"));
}
