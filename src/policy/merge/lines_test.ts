import { equal, ok } from "node:assert/strict";
import * as fc from "fast-check";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { decode, encode } from "../../bytes.ts";
import { writeCommit } from "../../git/commit.ts";
import { identityAt } from "../../git/identity.ts";
import { Quarantine } from "../../git/objects/quarantine.ts";
import { entryAt, writeFiles } from "../../git/tree.ts";
import { MAX_MERGED_HUNKS } from "../limits.ts";
import { mergeLines } from "./lines.ts";

Deno.test("of random changes to repetitive files, every clean merge is git's", async () => {
  const line = fc.oneof(fc.nat(2), fc.nat(40)).map((number) => `${number}\n`);
  const edit = fc.tuple(fc.nat(24), fc.nat(2), fc.array(line, { maxLength: 2 }));
  const edits = fc.array(edit, { minLength: 1, maxLength: 3 });
  const file = fc.array(line, { minLength: 16, maxLength: 24 });
  const samples = await fc.sample(fc.tuple(file, edits, edits), { seed: 1, numRuns: 1500 });
  const cases = samples.map(([base, ...sides]) =>
    [[], ...sides].map((side) =>
      encode(
        side.reduce((lines, [at, gone, added]) => lines.toSpliced(at, gone, ...added), base).join(
          "",
        ),
      )
    )
  );

  using box = new Sandbox();
  const repo = box.open(box.init("repo", "--bare"));
  using objects = new Quarantine(repo);
  const author = identityAt("Dev", "dev@example.com", new Date(0));
  function commit(side: number, parents: string[]): string {
    const tree = writeFiles(objects, Object.fromEntries(cases.map((sides, n) => [n, sides[side]])));
    return writeCommit(objects, { tree, parents, author, committer: author, message: `${side}\n` });
  }
  const start = commit(0, []);
  const tips = [commit(1, [start]), commit(2, [start])];
  objects.admit();
  const { stdout } = await box.run(["git", "merge-tree", "--write-tree", ...tips], { cwd: "repo" });
  const [tree] = stdout.split("\n");

  let clean = 0;
  for (const [n, [base, ours, theirs]] of cases.entries()) {
    const merged = mergeLines({ base, ours, theirs });
    if (merged === undefined) continue;
    const byGit = repo.objects.read(entryAt(repo.objects, tree, `${n}`)!.id).bytes;
    equal(decode(merged), decode(byGit), `case ${n}`);
    clean++;
  }
  ok(clean > cases.length / 2, `only ${clean} merged`);
});

Deno.test("a change among repeated lines is never dropped", () => {
  const [base, ours, theirs] = ["bbcccaccaaac", "bbcccaccaac", "bXcccaccYaac"]
    .map((letters) => encode(letters.replace(/./g, "$&\n")));
  equal(mergeLines({ base, ours, theirs }), undefined);
});

Deno.test("changes to separate halves of a file are both kept", () => {
  const half = (name: string) =>
    fc.array(fc.nat(5).map((number) => `${name}${number}\n`), { maxLength: 8 })
      .map((lines) => lines.join(""));
  const [top, bottom] = [half("top"), half("bottom")];
  fc.assert(
    fc.property(top, top, bottom, bottom, (oldTop, newTop, oldBottom, newBottom) => {
      const file = (above: string, below: string) => encode(`${above}1\n2\n3\n${below}`);
      const merged = mergeLines({
        base: file(oldTop, oldBottom),
        ours: file(newTop, oldBottom),
        theirs: file(oldTop, newBottom),
      });
      equal(decode(merged!), decode(file(newTop, newBottom)));
    }),
    { seed: 1, numRuns: 40 },
  );
});

Deno.test("a file that is changed in too many places is a conflict", () => {
  const file = (changed: number) =>
    Array.from({ length: 4000 }, (_, n) => n % 2 && n < 2 * changed ? "new\n" : `${n}\n`).join("");
  const merge = (changed: number) =>
    mergeLines({
      base: encode(file(0)),
      ours: encode(file(changed)),
      theirs: encode(`${file(0)}end\n`),
    });
  equal(decode(merge(MAX_MERGED_HUNKS)!), `${file(MAX_MERGED_HUNKS)}end\n`);
  equal(merge(MAX_MERGED_HUNKS + 1), undefined);
});
