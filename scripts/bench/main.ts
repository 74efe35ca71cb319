// deno task bench [SUITE...] [--quick] [--seed N] [--repository DIR] [--transcript FILE] [--compiled]
//   [--json FILE] [--chart FILE.svg]
import { parseArgs } from "node:util";
import { resolve } from "pathe";
import { COMMANDS } from "../../src/cli/commands.ts";
import { filesBelow } from "../../src/files.ts";
import { formatJson } from "../../src/json.ts";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { build } from "../build/build.ts";
import { chart } from "./chart.ts";
import { formatRow, HEADER, meets } from "./results.ts";
import { type Row, type Suite, timedCommands } from "./suite.ts";

/** Servers are timed by their answers, an alias by its name, and hidden commands by what starts them. */
const TIMED_OTHERWISE = /^(serve|web|mcp|webhook rm)$|\b_/;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    quick: { type: "boolean", default: false },
    compiled: { type: "boolean", default: false },
    seed: { type: "string", default: "1" },
    repository: { type: "string" },
    transcript: { type: "string" },
    json: { type: "string" },
    chart: { type: "string" },
  },
});
const callers = (path?: string): string | undefined =>
  path && resolve(Deno.env.get("INIT_CWD") ?? ".", path);

const suites = filesBelow(`${import.meta.dirname}/suites`).map((file) => file.replace(/\.ts$/, ""));
const unknown = positionals.find((name) => !suites.includes(name));
if (unknown) {
  console.error(`error: there is no suite ${unknown}\nhint: choose from ${suites.join(", ")}`);
  Deno.exit(2);
}

using programs = new Sandbox();
const offline = !values.compiled;
const waymark = await build({ offline, output: programs.path("waymark") });
const floor = await build({
  offline,
  output: programs.path("floor"),
  program: (folder) => Deno.writeTextFileSync(`${folder}/main.js`, ""),
});

const rows: (Row & { suite: string })[] = [];
for (const name of positionals.length > 0 ? positionals : suites) {
  const { default: suite }: { default: Suite } = await import(`./suites/${name}.ts`);
  using box = new Sandbox();
  box.env.WAYMARK_CACHE = programs.path("cache");
  console.log(`\n## ${name}\n\n${HEADER}`);
  await suite({
    box,
    waymark,
    floor,
    seed: Number(values.seed),
    quick: values.quick,
    repository: callers(values.repository),
    transcript: callers(values.transcript),
    report(row) {
      rows.push({ suite: name, ...row });
      console.log(formatRow(row));
    },
  });
}

const results = rows.map(meets).filter((met) => met !== undefined);
console.log(`\n${results.filter(Boolean).length} of ${results.length} targets met`);
if (positionals.length === 0) {
  const untimed = COMMANDS.map(({ name }) => name)
    .filter((name) => !timedCommands.has(name) && !TIMED_OTHERWISE.test(name));
  console.log(`Commands that no row times: ${untimed.join(", ") || "none"}`);
}
if (values.json) Deno.writeTextFileSync(callers(values.json)!, formatJson(rows));
if (values.chart) Deno.writeTextFileSync(callers(values.chart)!, chart(rows));
