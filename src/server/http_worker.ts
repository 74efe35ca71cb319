/** Answers requests. It has the root folder and its port, and cannot spawn or connect out. */
import { failure, messageOf } from "../errors.ts";
import { nativeCrypto, nativeZlib } from "../git/bulk.ts";
import { joinSupervisor, workerContext } from "../wake/scoped.ts";
import { Tickets } from "../wake/tickets.ts";
import { afterWrite } from "./after_write.ts";
import type { Listening } from "./connections.ts";
import { listen } from "./listen.ts";
import type { FromHttp, ToHttp } from "./messages.ts";
import type { ServerSettings } from "./settings.ts";
import type { Site } from "./sites.ts";
import type { UpkeepOutcome, UpkeepTask } from "./upkeep/tasks.ts";

/** Log lines go to the supervisor in batches, as a message costs more than a small request. */
const LOG_BATCH_MS = 50;

let listening: Listening | undefined;
const tickets = new Tickets<UpkeepOutcome>();
const lines: string[] = [];

const supervisor = joinSupervisor<ToHttp, FromHttp>(async (message) => {
  if (message.type === "listen") return start(message.settings);
  if (message.type === "upkept") return tickets.redeem(message.ticket, message.outcome);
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
  const applied = afterWrite({ wake: settings.wake, context, upkeep }, supervisor.post);
  try {
    listening = listen({ settings, context, applied, upkeep, log });
    supervisor.post({ type: "listening", port: listening.port });
    // A server always repays these, and no request should wait for them to load.
    nativeCrypto();
    nativeZlib();
  } catch (error) {
    supervisor.post({ type: "cannot-listen", message: messageOf(error) });
  }
}

async function upkeep({ name: repository }: Site, task: UpkeepTask): Promise<unknown> {
  const outcome = await tickets.issue((ticket) =>
    supervisor.post({ type: "upkeep", ticket, repository, task })
  );
  if ("error" in outcome) throw failure(outcome.error);
  return outcome.result;
}

function log(line: string): void {
  if (lines.push(line) === 1) setTimeout(flushLog, LOG_BATCH_MS);
}

function flushLog(): void {
  if (lines.length > 0) supervisor.post({ type: "log", lines: lines.splice(0).join("\n") });
}
