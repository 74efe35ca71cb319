/** Sends webhooks and forwards refs. It can reach the configured hosts alone, and cannot spawn. */
import { joinSupervisor, type Warned, workerContext } from "../../workers.ts";
import { Courier } from "./courier.ts";

const couriers = new Map<string, Courier>();

const delivery = {
  adopt(repository: string, gitDir: string): void {
    const warn = (message: string): void => supervisor.tell("warn", `${repository}: ${message}`);
    couriers.set(repository, new Courier(gitDir, workerContext(gitDir, warn)));
  },
  deliver(repository: string): void {
    couriers.get(repository)?.deliver();
  },
  async stop(): Promise<void> {
    await Promise.all(couriers.values().map((courier) => courier.stop()));
  },
};

export type DeliveryWorker = typeof delivery;

const supervisor = joinSupervisor<Warned>(delivery);
