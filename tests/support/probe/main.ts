/** Starts the probe under each of Waymark's scopes, and prints what each was allowed. */
import { RIGHTS } from "../../../src/program.ts";
import { DELIVERY_SCOPE, HTTP_SCOPE, UPKEEP_SCOPE } from "../../../src/server/scopes.ts";
import { type Permissions, startWorker } from "../../../src/wake/scoped.ts";
import { DISPATCHER_SCOPE, RUNNER_SCOPE } from "../../../src/wake/scopes.ts";
import type { Targets } from "./probe_worker.ts";

const targets: Targets = JSON.parse(Deno.args[0]);
const [root] = targets.folders;
const address = `127.0.0.1:${targets.ports[0]}`;
const scopes: Record<string, Permissions> = {
  "http": HTTP_SCOPE.permissions({ root, address }),
  "delivery": DELIVERY_SCOPE.permissions({ repositories: [root], hosts: [address] }),
  "upkeep": UPKEEP_SCOPE.permissions({ repository: root }),
  "dispatcher": DISPATCHER_SCOPE.permissions({ root }),
  "runner": RUNNER_SCOPE.permissions({ programs: [targets.programs[0]] }),
  "runner with no rules": RUNNER_SCOPE.permissions({ programs: [] }),
};

const allowed: Record<string, string[]> = {
  ceiling: ([...RIGHTS, "ffi", "import"] as const)
    .filter((name) => Deno.permissions.querySync({ name }).state !== "denied"),
};
const entry = new URL(`probe_worker.${import.meta.url.slice(-2)}`, import.meta.url);
for (const [name, permissions] of Object.entries(scopes)) {
  const probe = startWorker<Targets, string[]>(entry, permissions, (said) => allowed[name] = said);
  probe.post(targets);
  await probe.closed;
}
console.log(JSON.stringify(allowed));
