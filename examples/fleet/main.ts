// deno task fleet [FOLDER] [--tasks N]
import { parseArgs } from "node:util";
import { resolve } from "pathe";
import { listFolder } from "../../src/files.ts";
import { shellQuote } from "../../src/program.ts";
import { Fleet } from "./fleet.ts";
import { programIn } from "./program.ts";
import { TASKS } from "./work.ts";

/** With no task closed for this long, something is wrong. */
const STALLED_MS = 180_000;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { tasks: { type: "string", default: `${TASKS.length}` } },
});
const here = Deno.env.get("INIT_CWD") ?? Deno.cwd();
const folder = resolve(here, positionals[0] ?? Deno.makeTempDirSync({ prefix: "fleet-" }));
const tasks = Number(values.tasks);
if (listFolder(folder).length > 0 || !(tasks >= 1 && tasks <= TASKS.length)) {
  console.error(`error: give a new or empty folder, and from 1 to ${TASKS.length} tasks`);
  Deno.exit(2);
}

await using fleet = new Fleet(folder, await programIn(`${folder}/program`));
await fleet.start();
console.log(`The hub is at ${fleet.hub!.url}/project, and logs to ${folder}/hub.log`);
const release = await fleet.openRelease(tasks);

let left = tasks;
await waitFor(async () => {
  const before = left;
  left = await fleet.remaining(release);
  if (left < before) console.log(`${tasks - left} of ${tasks} tasks closed`);
  return left === 0;
});
await fleet.operator(`task close ${release}`);
await waitFor(() => fleet.atRest());

console.log(`\n${await fleet.operator("memory show")}\n`);
console.log(`Look around with: deno task waymark -C ${shellQuote(fleet.repository)} web`);

async function waitFor(done: () => Promise<boolean>): Promise<void> {
  for (let seen = left, since = Date.now(); !await done();) {
    if (left !== seen) [seen, since] = [left, Date.now()];
    if (Date.now() - since > STALLED_MS) {
      throw new Error(`the fleet has stalled:\n${await fleet.operator("wake status")}`);
    }
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}
