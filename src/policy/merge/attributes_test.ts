import { deepEqual, equal, match, ok } from "node:assert/strict";
import * as fc from "fast-check";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { readCommit } from "../../git/commit.ts";
import { planMerge } from "../../verbs/pull/plan.ts";
import { MAX_ATTRIBUTE_BYTES } from "../limits.ts";
import { unmergeable } from "./attributes.ts";
import { isPlainMerge } from "./trees.ts";

const PATHS = [
  ...["a.lock", ".lock", "b.txt", "a b", "café", "(a|b)", "a+b", "{a,b}", "[a]", "a", "1", "!a"],
  ...["d/a.lock", "d/a", "d/.e/b.txt", "d/d/a", "e/d/a.lock", "e/d/f/b.txt", "f"],
];

/** The files that are marked, by us and by git, under these attribute files. */
function marked(box: Sandbox, attributes: Record<string, string>, paths = PATHS) {
  const files = Object.fromEntries(paths.map((path) => [path, "x\n"]));
  const commit = box.commit("work", JSON.stringify(attributes).slice(0, 80), {
    ...files,
    ...attributes,
  });
  const { objects } = box.open("work");
  return unmergeable(objects, readCommit(objects, commit).tree, paths);
}

function markedByGit(box: Sandbox) {
  const fields = box.git("work", "check-attr", "-z", "merge", "--", ...PATHS).split("\0");
  return PATHS.filter((_, n) => !/^(unspecified|set|text|union)$/.test(fields[3 * n + 2]));
}

const PATTERNS = [
  ...["*", "*.lock", "/*.lock", "a", "/a", "d/a", "d", "d/", "d/*", "d/**", "f/**", "**/a", "**"],
  ...["**/d/*.lock", "e/**/*.txt", "**.lock", "d**", "d/**.txt", "?", "?.*", "[a]", "[!a]", "[^a]"],
  ...["[a-b].*", "[[:digit:]]", "\\[a\\]", "(a|b)", "a+b", "{a,b}", "!a", "\\!a", "\\a", "./a"],
  ...['"a b"', '"caf\\303\\251"', "café", "a[[:space:]]b", "#a", "/", "[", "*/a", "A.LOCK"],
];

Deno.test("each kind of pattern marks the files that it marks in git", () => {
  using box = new Sandbox();
  box.init("work");
  for (const pattern of PATTERNS) {
    const ours = marked(box, { ".gitattributes": `${pattern} -merge\n` });
    deepEqual({ pattern, marked: ours }, { pattern, marked: markedByGit(box) });
  }
});

Deno.test("lines, macros and folders override each other as in git, however the file is saved", async () => {
  using box = new Sandbox();
  box.init("work");
  const word = fc.constantFrom(
    ...["binary", "-binary", "merge", "-merge", "!merge", "merge=ours", "merge=union"],
    ...["merge=binary", "text", "made", "-made"],
  );
  const line = fc.tuple(
    fc.constantFrom("*", "*.lock", "a", "/a", "d/**", "[attr]made", "  *.txt", "# *"),
    fc.array(word, { minLength: 1, maxLength: 3 }),
  ).map(([pattern, words]) => [pattern, ...words].join(" \t"));
  const file = fc.tuple(
    fc.constantFrom("", "\uFEFF"),
    fc.array(line, { minLength: 1, maxLength: 4 }),
    fc.constantFrom("\n", "\r\n", "\n\n"),
  ).map(([start, lines, ending]) => start + lines.join(ending));
  for (const [top, below] of await fc.sample(fc.tuple(file, file), { seed: 1, numRuns: 40 })) {
    const ours = marked(box, { ".gitattributes": top, "d/.gitattributes": below });
    deepEqual({ top, below, marked: ours }, { top, below, marked: markedByGit(box) });
  }
});

Deno.test("attributes that would take too long to apply mark every file", () => {
  using box = new Sandbox();
  box.init("work");
  const paths = ["a".repeat(200), "b"];
  deepEqual(marked(box, { ".gitattributes": `${"*a".repeat(20)}b text\n` }, paths), paths);
  deepEqual(marked(box, { ".gitattributes": "#".repeat(MAX_ATTRIBUTE_BYTES + 1) }, paths), paths);
});

for (const word of ["-merge", "binary", "merge=binary", "merge=union", "text"]) {
  Deno.test(`a file marked ${word} that both sides changed merges only if it does in git`, async () => {
    using box = new Sandbox();
    box.init("work");
    const files = { ".gitattributes": `*.lock ${word}\n`, "d/a.lock": "1\n2\n3\n4\n5\n" };
    const start = box.commit("work", "Base", files);
    const head = box.commit("work", "Head", { "d/a.lock": "1\n2\n3\n4\nfive\n" });
    box.git("work", "switch", "--quiet", "--detach", start);
    const tip = box.commit("work", "Tip", { "d/a.lock": "one\n2\n3\n4\n5\n" });

    const repo = box.open("work");
    const plan = await planMerge(repo, { id: "id", base: "refs/heads/main", head }, tip);
    const byGit = await box.run(["git", "merge", "--no-edit", head], { cwd: "work" });
    equal(plan.kind, byGit.code === 0 ? "merge" : "blocked");
    if (plan.kind === "blocked") match(plan.objection.reason, /d\/a\.lock, which \.gitattributes/);

    // A merge by lines that is in the history already still adds nothing to its parents.
    const merged = box.commit("work", "Merge", { "d/a.lock": "one\n2\n3\n4\nfive\n" });
    ok(isPlainMerge(repo, { ...readCommit(repo.objects, merged), parents: [tip, head] }));
  });
}
