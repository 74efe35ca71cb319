/** Answers requests. It has the root folder and its port: it cannot spawn, nor connect elsewhere. */
import { messageOf } from "../errors.ts";
import { joinSupervisor, workerContext } from "../wake/scoped.ts";
import { afterWrite } from "./after_write.ts";
import { listen, type Listening } from "./listen.ts";
import type { FromHttp, ToHttp } from "./messages.ts";
import type { ServerSettings } from "./settings.ts";

/** Log lines go to the supervisor in batches, as a message costs more than a small request. */
const LOG_BATCH_MS = 50;

let listening: Listening | undefined;
const lines: string[] = [];

const supervisor = joinSupervisor<ToHttp, FromHttp>(async (message) => {
  if (message.type === "listen") return start(message.settings);
  await listening?.close();
  flushLog();
  supervisor.close();
});

const warn = (message: string): void => supervisor.post({ type: "warning", message });

// One request's stray rejection, as from a stream whose client left, must not end every other.
globalThis.addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  warn(messageOf(event.reason));
});

function start(settings: ServerSettings): void {
  const context = workerContext(settings.root, warn);
  const applied = afterWrite({ wake: settings.wake, context }, supervisor.post);
  try {
    listening = listen({ settings, context, applied, log });
    supervisor.post({ type: "listening", port: listening.port });
  } catch (error) {
    supervisor.post({ type: "cannot-listen", message: messageOf(error) });
  }
}

function log(line: string): void {
  if (lines.push(line) === 1) setTimeout(flushLog, LOG_BATCH_MS);
}

function flushLog(): void {
  if (lines.length > 0) supervisor.post({ type: "log", lines: lines.splice(0).join("\n") });
}
