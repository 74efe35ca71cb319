/** Reads logs and decides what is due. It cannot start a program: it asks for a rule by its key. */
import { messageOf } from "../errors.ts";
import { openRepository } from "../git/repository.ts";
import { openHub } from "../hub/hub.ts";
import { joinSupervisor, workerContext } from "../workers.ts";
import type { Trigger } from "./rule.ts";
import { Station } from "./station.ts";
import type { ForDispatcher } from "./supervisor.ts";

/** A repository, and what its rules wait for. */
interface Watched {
  readonly name: string;
  readonly gitDir: string;
  readonly triggers: readonly Trigger[];
}

const stations = new Map<string, Station>();
let problems = 0;

const dispatcher = {
  async apply(repositories: readonly Watched[], once: boolean): Promise<number> {
    const ruled = repositories.filter(({ triggers }) => triggers.length > 0);
    for (const [name, station] of stations) {
      if (ruled.some((watched) => watched.name === name)) continue;
      // Its lock goes, so that a `wake` run by hand is not left to a dispatcher with no rules.
      station.stop();
      stations.delete(name);
    }
    await Promise.all(ruled.map((watched) => applyTo(watched, once)));
    return problems;
  },
  moved(repository: string, refs: readonly string[]): void {
    stations.get(repository)?.moved(refs);
  },
  /** Starts nothing more, and resolves once the runs in hand have ended and are recorded. */
  async stop(): Promise<void> {
    await Promise.all(stations.values().map((station) => station.stop()));
  },
};

export type DispatcherWorker = typeof dispatcher;

const supervisor = joinSupervisor<ForDispatcher>(dispatcher);

async function applyTo({ name, gitDir, triggers }: Watched, once: boolean): Promise<void> {
  const warn = (message: string): void => supervisor.tell("warn", `wake ${name}: ${message}`);
  const fail = (message: string): void => {
    problems += 1;
    warn(message);
  };
  try {
    const station = stations.get(name) ??
      new Station(openHub(openRepository(gitDir), workerContext(gitDir, warn)), {
        start: ({ trigger, event }) => supervisor.ask("run", name, trigger.key, event),
        ran: (run) => supervisor.tell("ran", run, name),
        fail,
      });
    stations.set(name, station);
    if (once) await station.once(triggers);
    else station.watch(triggers);
  } catch (error) {
    fail(messageOf(error));
  }
}
