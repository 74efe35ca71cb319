import { deepEqual, equal, ok, rejects } from "node:assert/strict";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { Cache, indexPath } from "./cache.ts";
import type { Database } from "./database.ts";

const TABLES = { name: "words", version: 1, sql: "CREATE TABLE words (word TEXT)" };

const words = (index: Database) =>
  index.all<{ word: string }>("SELECT word FROM words").map(({ word }) => word);
const add = (word: string) => (index: Database) => index.run("INSERT INTO words VALUES (?)", word);

Deno.test("parts share the file, and keep their rows from one process to the next", async () => {
  using box = new Sandbox();
  const repo = { commonDir: box.root };
  using first = new Cache(repo, TABLES);
  await first.use(add("kept"));
  using other = new Cache(repo, { name: "other", version: 1, sql: "CREATE TABLE other (n)" });
  await other.use((index) => index.run("INSERT INTO other VALUES (1)"));
  using second = new Cache(repo, TABLES);
  deepEqual(await second.use(words), ["kept"]);
});

Deno.test("another version's tables, or another program's write, start it afresh", async () => {
  using box = new Sandbox();
  const repo = { commonDir: box.root };
  using old = new Cache(repo, TABLES);
  await old.use(add("stale"));
  using cache = new Cache(repo, { ...TABLES, version: 2 });
  deepEqual(await cache.use(words), []);

  await cache.use(add("true"));
  const bytes = Deno.readFileSync(indexPath(repo));
  bytes.set(new TextEncoder().encode("fake"), bytes.length - 4);
  Deno.writeFileSync(indexPath(repo), bytes);
  deepEqual(await cache.use(words), []);
});

Deno.test("where the file cannot be made, the index lives in memory", async () => {
  using box = new Sandbox();
  box.write("waymark", "a file where the folder should be");
  using cache = new Cache({ commonDir: box.root }, TABLES);
  await cache.use(add("held"));
  deepEqual(await cache.use(words), ["held"]);
});

Deno.test("the work's own error undoes its writes, and is not taken for damage", async () => {
  using box = new Sandbox();
  using cache = new Cache({ commonDir: box.root }, TABLES);
  await cache.use(add("kept"));
  let runs = 0;
  const failing = (index: Database) =>
    index.transaction(() => {
      runs++;
      add("undone")(index);
      throw new RangeError();
    });
  await rejects(cache.use(failing), RangeError);
  equal(runs, 1);
  deepEqual(await cache.use(words), ["kept"]);
});

Deno.test("an erased row leaves no bytes in the file", async () => {
  using box = new Sandbox();
  using cache = new Cache({ commonDir: box.root }, TABLES);
  await cache.use(add("a secret ".repeat(2000)));
  ok(box.read("waymark/index.sqlite").includes("a secret"));
  await cache.erase((index) => index.run("DELETE FROM words"));
  ok(!box.read("waymark/index.sqlite").includes("a secret"));
});
