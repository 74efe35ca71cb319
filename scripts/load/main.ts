// deno task load [DURATION] [--clients N] [--seed N]
// Many clients push, claim and fetch against one hub on loopback, while both kinds of gc run.
import { parseArgs } from "node:util";
import { messageOf } from "../../src/errors.ts";
import { parseDuration } from "../../src/duration.ts";
import { writeTestKey } from "../../tests/support/keys.ts";
import { HubWriter } from "../../tests/support/hub.ts";
import { AGENT } from "../../tests/support/replicas.ts";
import { Sandbox, WAYMARK } from "../../tests/support/sandbox.ts";
import { startServer } from "../../tests/support/server.ts";
import { seeded } from "../bench/suite.ts";
import { build } from "../build/build.ts";
import { Client, Tally } from "./client.ts";
import { findFaults } from "./checks.ts";
import { judgeUse, type Use, useOf } from "./use.ts";

const MAX_CLIENTS = 1024;
const MAX_SECONDS = 86_400;
const SAMPLE_MS = 500;
const GC_PAUSE_MS = 2000;
const FAULTS_SHOWN = 10;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { clients: { type: "string", default: "128" }, seed: { type: "string", default: "1" } },
});
const seconds = parseDuration(positionals.at(0) ?? "10m");
const count = Number(values.clients);
if (!(Number.isInteger(count) && count >= 2 && count <= MAX_CLIENTS && seconds <= MAX_SECONDS)) {
  console.error(`error: the load is 2 to ${MAX_CLIENTS} clients, for at most a day`);
  Deno.exit(2);
}

using box = new Sandbox();
const program = Deno.env.has("WAYMARK_BIN")
  ? WAYMARK
  : [await build({ offline: true, output: box.path("waymark") })];
const names = Array.from({ length: count }, (_, index) => `agent-${index}`);
box.init("repos/project", "--bare");
await HubWriter.create(
  box,
  "repos/project",
  Object.fromEntries(names.map((name) => [name, AGENT])),
);

// Every client comes from one address, and the first request of each has no credential.
await using server = await startServer(box, {
  root: "repos",
  program,
  flags: ["--anonymous-rate", "0"],
});
const tally = new Tally();
const random = seeded(Number(values.seed));
const clients: Client[] = [];
for (const name of names) {
  const { text } = await writeTestKey(box.root, name);
  clients.push(
    await Client.join(box, { name, key: text, url: `${server.url}/project`, tally, random }),
  );
}

const end = performance.now() + seconds * 1000;
const uses: Use[] = [];
await Promise.all([
  ...clients.map((client) => repeat(0, () => client.act())),
  repeat(SAMPLE_MS, () => uses.push(useOf(server.pid))),
  repeat(GC_PAUSE_MS, () => collect("waymark gc", [...program, "gc"])),
  repeat(GC_PAUSE_MS, async () => {
    await collect("git gc", ["git", "gc", "--quiet"]);
    await collect("git repack", ["git", "repack", "-a", "-d", "--quiet"]);
  }),
]);
for (const client of clients) client.workspace[Symbol.dispose]();

// What was acknowledged must be on disk, so the server gets no chance to finish anything.
await server.stop("SIGKILL");
const use = judgeUse(uses);
const faults = [...use.faults, ...await findFaults(box, program, tally)];
console.log(`${count} clients for ${seconds} s`);
for (const [what, times] of [...tally.done].sort()) console.log(`  ${what}: ${times}`);
for (const line of use.lines) console.log(`  ${line}`);
const warnings = new Set(server.stderr.match(/^warning: .*/gm));
for (const warning of warnings.values().take(FAULTS_SHOWN)) console.error(`server ${warning}`);
for (const fault of faults.slice(0, FAULTS_SHOWN)) console.error(`FAULT: ${fault}`);
if (faults.length > FAULTS_SHOWN) console.error(`${faults.length} faults in all`);
if (faults.length === 0) {
  console.log("No acknowledged write was lost, and no task had two winners.");
} else {
  const kept = Deno.makeTempDirSync({ prefix: "waymark-load-" });
  Deno.renameSync(box.path("repos"), `${kept}/repos`);
  Deno.writeTextFileSync(`${kept}/server.log`, server.stderr);
  console.error(`the repository and the server's log are kept in ${kept}`);
}
Deno.exitCode = faults.length === 0 ? 0 : 1;

async function repeat(pauseMs: number, work: () => unknown): Promise<void> {
  while (performance.now() < end) {
    await Promise.try(work).catch((error) => tally.errors.push(messageOf(error)));
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
  }
}

/** Two collectors may get in each other's way and give up. That must only never lose anything. */
async function collect(what: string, argv: readonly string[]): Promise<void> {
  const { code, stderr } = await box.run(argv, { cwd: "repos/project" });
  if (code !== 0) console.error(`${what} gave up: ${stderr.trim()}`);
  tally.count(code === 0 ? what : `${what}, given up`);
}
