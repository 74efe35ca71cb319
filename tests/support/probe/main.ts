/** Starts the probe under each of Waymark's scopes, and prints what each was allowed. */
import { RIGHTS } from "../../../src/program.ts";
import { type Permissions, SCOPES } from "../../../src/scopes.ts";
import { startWorker } from "../../../src/workers.ts";
import type { Probe, Targets } from "./probe_worker.ts";

const targets: Targets = JSON.parse(Deno.args[0]);
const [root] = targets.folders;
const address = `127.0.0.1:${targets.ports[0]}`;
const scopes: Record<string, Permissions> = {
  "http": SCOPES.http(root, address),
  "delivery": SCOPES.delivery([root], [address]),
  "upkeep": SCOPES.upkeep(root),
  "dispatcher": SCOPES.dispatcher({ root }),
  "runner": SCOPES.runner([targets.programs[0]]),
  "runner with no rules": SCOPES.runner([]),
};

const allowed: Record<string, string[]> = {
  ceiling: ([...RIGHTS, "ffi", "import"] as const)
    .filter((name) => Deno.permissions.querySync({ name }).state !== "denied"),
};
const entry = new URL(`probe_worker.${import.meta.url.slice(-2)}`, import.meta.url);
for (const [name, permissions] of Object.entries(scopes)) {
  const probe = startWorker<Probe>(entry, permissions, {});
  allowed[name] = await probe.ask("tryAll", targets).finally(probe.close);
}
console.log(JSON.stringify(allowed));
