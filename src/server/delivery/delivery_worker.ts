/** Sends webhooks and forwards refs. It can reach the configured hosts alone, and cannot spawn. */
import { joinSupervisor, workerContext } from "../../wake/scoped.ts";
import type { ToDelivery, Warning } from "../messages.ts";
import { Courier } from "./courier.ts";

const couriers = new Map<string, Courier>();

const supervisor = joinSupervisor<ToDelivery, Warning>(async (message) => {
  if (message.type === "deliver") return couriers.get(message.repository)?.deliver();
  if (message.type === "stop") {
    await Promise.all(couriers.values().map((courier) => courier.stop()));
    return supervisor.close();
  }
  for (const { name, gitDir } of message.repositories) {
    const warn = (text: string): void =>
      supervisor.post({ type: "warning", message: `${name}: ${text}` });
    couriers.set(name, new Courier(gitDir, workerContext(gitDir, warn)));
  }
});
