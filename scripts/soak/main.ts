// deno task soak [SCENARIO...] [--kills N] [--seed N]
import { cpSync } from "node:fs";
import { parseArgs } from "node:util";
import { Sandbox, WAYMARK } from "../../tests/support/sandbox.ts";
import { build } from "../build/build.ts";
import { SCENARIOS, soak } from "./soak.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { kills: { type: "string", default: "275" }, seed: { type: "string", default: "1" } },
});
const names = positionals.length > 0 ? positionals : Object.keys(SCENARIOS);
const kills = Math.ceil(Number(values.kills) / names.length);
const seed = Number(values.seed);
if (
  names.some((name) => !Object.hasOwn(SCENARIOS, name)) || !(kills > 0) || !Number.isInteger(seed)
) {
  console.error(
    `usage: deno task soak [${Object.keys(SCENARIOS).join("|")}]... [--kills N] [--seed N]`,
  );
  Deno.exit(2);
}

using programs = new Sandbox();
const program = Deno.env.get("WAYMARK_BIN")
  ? WAYMARK
  : [await build({ offline: true, output: programs.path("waymark") })];

function keep(root: string): void {
  const kept = Deno.makeTempDirSync({ prefix: "waymark-soak-" });
  cpSync(root, kept, { recursive: true });
  console.error(`the repositories are kept in ${kept}`);
}

let survived = 0;
for (const name of names) {
  try {
    const rounds = await soak(SCENARIOS[name], { program, kills, seed, onFailure: keep });
    console.log(`ok    ${name}: ${kills} kills in ${rounds} rounds`);
    survived += kills;
  } catch (error) {
    console.error(`FAIL  ${name}:`, error);
    Deno.exitCode = 1;
  }
}
console.log(`${survived} of ${kills * names.length} kills survived, with seed ${seed}`);
