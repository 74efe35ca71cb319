/** Reads logs and decides what is due. It cannot start a program: it asks for a rule by its key. */
import { messageOf } from "../errors.ts";
import { openRepository } from "../git/repository.ts";
import { openHub } from "../hub/hub.ts";
import type { Outcome } from "../verbs/serve/wake_runs.ts";
import type { Job } from "./due.ts";
import { type FromDispatcher, ruleId, type ToDispatcher, type Watched } from "./messages.ts";
import { joinSupervisor, workerContext } from "./scoped.ts";
import { Station } from "./station.ts";
import { Tickets } from "./tickets.ts";

const stations = new Map<string, Station>();
const tickets = new Tickets<Outcome>();
let problems = 0;

const supervisor = joinSupervisor<ToDispatcher, FromDispatcher>(async (message) => {
  switch (message.type) {
    case "rules":
      await Promise.all(message.repositories.map((watched) => apply(watched, message.once)));
      return supervisor.post({ type: "settled", problems });
    case "moved":
      return stations.get(message.repository)?.moved(message.refs);
    case "ended":
      return tickets.redeem(message.ticket, message.outcome);
    case "stop": {
      const stopping = [...stations.values()].map((station) => station.stop());
      supervisor.post({ type: "halted" });
      await Promise.all(stopping);
      return supervisor.close();
    }
  }
});

async function apply({ name, gitDir, triggers }: Watched, once: boolean): Promise<void> {
  const warn = (message: string): void =>
    supervisor.post({ type: "warning", message: `wake ${name}: ${message}` });
  const fail = (message: string): void => {
    problems += 1;
    warn(message);
  };
  if (triggers.length === 0) {
    // Its lock goes, so that a `wake` run by hand is not left to a dispatcher with no rules.
    stations.get(name)?.stop();
    return void stations.delete(name);
  }
  try {
    const station = stations.get(name) ??
      new Station(openHub(openRepository(gitDir), workerContext(gitDir, warn)), {
        start: (job) => start(name, job),
        ran: (run) => supervisor.post({ type: "ran", repository: name, run }),
        warn,
        fail,
      });
    stations.set(name, station);
    if (once) await station.once(triggers);
    else station.watch(triggers);
  } catch (error) {
    fail(messageOf(error));
  }
}

function start(repository: string, { trigger, event }: Job): Promise<Outcome> {
  const variables = {
    CHR33S_GIT_REPO: repository,
    CHR33S_GIT_REF: event.ref,
    CHR33S_GIT_EVENT: event.type,
    CHR33S_GIT_COMMIT: event.commit,
  };
  const rule = ruleId(repository, trigger);
  return tickets.issue((ticket) => supervisor.post({ type: "start", ticket, rule, variables }));
}
