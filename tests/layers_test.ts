import { deepEqual, ok } from "node:assert/strict";
import { dirname, join } from "pathe";
import { filesBelow } from "../src/files.ts";
import { ROOT } from "./support/tools.ts";

/** From the bottom up. The files directly in `src/` are below them all. */
const ROWS = [
  [""],
  ["git", "ssh", "secrets"],
  ["transport", "harness", "cache"],
  ["point", "hub"],
  ["policy"],
  ["sync", "provenance"],
  ["verbs"],
  ["web", "mcp", "wake", "capture"],
  ["server"],
  ["cli"],
];

const sources = filesBelow(`${ROOT}/src`)
  .filter((path) => /\.tsx?$/.test(path) && !/_test\.tsx?$/.test(path))
  .map((path) => ({ path, text: Deno.readTextFileSync(`${ROOT}/src/${path}`) }));

const folderOf = (path: string) => path.includes("/") ? path.split("/")[0] : "";
const rowOf = (path: string) => ROWS.findIndex((row) => row.includes(folderOf(path)));

function importsOf({ path, text }: { path: string; text: string }, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map((match) => join(dirname(path), match[1]));
}

Deno.test("a folder imports only from rows below its own", () => {
  ok(sources.length > 0);
  const upward = sources.flatMap((source) =>
    importsOf(source, /(?:from |import\()\s*"(\.[^"]+)"/g)
      .filter((to) => folderOf(to) !== folderOf(source.path))
      .filter((to) => rowOf(to) < 0 || rowOf(to) >= rowOf(source.path))
      .map((to) => `${source.path} imports ${to}`)
  );
  deepEqual(upward, []);
});

Deno.test("no modules load each other in a circle", () => {
  const loads = /^(?:import|export) (?!type )[^;]*?from "(\.[^"]+)"/gm;
  const graph = new Map(sources.map((source) => [source.path, importsOf(source, loads)]));
  const done = new Set<string>();
  const circles: string[] = [];
  const visit = (path: string, trail: string[]): void => {
    if (trail.includes(path)) circles.push([...trail.slice(trail.indexOf(path)), path].join(" > "));
    else if (!done.has(path)) {
      for (const next of graph.get(path) ?? []) visit(next, [...trail, path]);
      done.add(path);
    }
  };
  for (const path of graph.keys()) visit(path, []);
  deepEqual(circles, []);
});

Deno.test("only the command line prints or exits", () => {
  const speaking = sources.filter(({ path, text }) =>
    folderOf(path) !== "cli" && /\bconsole\.\w+\(|\bDeno\.(exit|stdout|stderr)\b/.test(text)
  );
  deepEqual(speaking.map(({ path }) => path), []);
});
