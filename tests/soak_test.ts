import { ok } from "node:assert/strict";
import { SCENARIOS, soak } from "../scripts/soak/soak.ts";
import { WAYMARK } from "./support/sandbox.ts";

const KILLS = 2;
const ignore = Deno.build.os === "windows";

for (const [name, scenario] of Object.entries(SCENARIOS)) {
  Deno.test(`nothing is lost to kill -9 during ${name}`, { ignore }, async () => {
    ok(await soak(scenario, { program: WAYMARK, kills: KILLS, seed: 1 }) > KILLS);
  });
}
