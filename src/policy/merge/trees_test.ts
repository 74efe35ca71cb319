import { deepEqual, equal, match, ok } from "node:assert/strict";
import * as fc from "fast-check";
import { Doorway } from "../../../tests/support/door.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { encode } from "../../bytes.ts";
import { readCommit, writeCommit } from "../../git/commit.ts";
import { Quarantine } from "../../git/objects/quarantine.ts";
import { TREE_MODE, writeFiles, writeTree } from "../../git/tree.ts";
import { MAX_MERGED_PATHS } from "../limits.ts";
import { mergeCommits } from "./trees.ts";

const LINES = "one\ntwo\nthree\nfour\nfive\n";

/** Commits `base`, then lets each side change it with a shell line, and merges the two. */
async function mergeOf(
  box: Sandbox,
  base: Record<string, string>,
  sides: string[],
  ...flags: string[]
) {
  box.init("work", ...flags);
  const start = box.commit("work", "Base", base);
  const tips: string[] = [];
  for (const change of sides) {
    box.git("work", "switch", "--quiet", "--detach", start);
    equal((await box.run(["sh", "-ec", change], { cwd: "work" })).code, 0);
    tips.push(box.commit("work", change));
  }
  const byGit = await box.run(["git", "merge-tree", "--write-tree", ...tips], { cwd: "work" });
  return { ours: mergeCommits(box.open("work"), tips[0], tips[1]), byGit };
}

for (const format of ["sha1", "sha256"]) {
  Deno.test(`a clean merge gives git's own tree, byte for byte (${format})`, async () => {
    using box = new Sandbox();
    const base = {
      "src/a": LINES,
      "src/run": "x\n",
      "old/a": "a\n",
      "old/b": "b\n",
      "same": "s\n",
    };
    const { ours, byGit } = await mergeOf(box, base, [
      "printf 'caf\\351\\rONE\\r\\ntwo\\nthree\\nfour\\nfive\\n' > src/a; chmod +x src/run; " +
      "rm old/a; mkdir new; echo left > new/a; echo t > same",
      "printf 'one\\ntwo\\nthree\\nfour\\nFIVE' > src/a; echo y > src/run; " +
      "rm old/b; mkdir new; echo right > new/b; echo t > same; ln -s same link",
    ], `--object-format=${format}`);
    equal(byGit.code, 0);
    deepEqual(ours, { tree: byGit.stdout.trim(), byLines: ["src/a"] });
  });
}

const CONFLICTS: Record<string, string[]> = {
  "one line changed twice": ["echo a > file", "echo b > file"],
  "changed and deleted": ["echo a >> file", "rm file"],
  "added twice": ["echo a > new", "echo b > new"],
  "a file and a folder": ["echo a > new", "mkdir new; echo b > new/b"],
  "binary": ["printf '\\0a\\n' | cat - file > t; mv t file", "echo b >> file"],
};

for (const [name, sides] of Object.entries(CONFLICTS)) {
  Deno.test(`what conflicts in git conflicts here: ${name}`, async () => {
    using box = new Sandbox();
    const { ours, byGit } = await mergeOf(box, { file: LINES }, sides);
    equal(byGit.code, 1);
    ok("conflict" in ours);
    match(ours.conflict, /both sides changed (file|new)$/);
  });
}

const RENAMES: Record<string, string[]> = {
  "renamed and changed": ["mv old/a b", "echo six >> old/a"],
  "renamed and deleted": ["mv old/a b", "rm old/a"],
  "renamed twice": ["mv old/a b", "mv old/a old/c"],
  "a folder renamed and added to": ["echo c > old/c", "mv old new"],
};

for (const [name, sides] of Object.entries(RENAMES)) {
  Deno.test(`a rename that matters is a conflict that says so: ${name}`, async () => {
    using box = new Sandbox();
    const { ours } = await mergeOf(box, { "old/a": LINES, "old/z": "z\n" }, sides);
    ok("conflict" in ours);
    match(ours.conflict, /changed old.*renamed/);
  });
}

Deno.test("of random renames, deletions and edits, no merge differs from git's", async () => {
  const files = ["a", "d/b", "d/c", "e/f/g"];
  const base = Object.fromEntries(files.map((file) => [file, LINES.replace(/^(?=.)/gm, file)]));
  const step = fc.tuple(fc.constantFrom(...files), fc.constantFrom("n", "d/n", "e/f/n", "x/n"))
    .chain(([file, to]) =>
      fc.constantFrom(
        `mv ${file} ${to}`,
        `rm ${file}`,
        `echo ${to} >> ${file}`,
        `echo ${file} > ${to}`,
        `mv ${file.split("/")[0]} x/moved`,
        `rm -r ${file.split("/")[0]}`,
      )
    );
  const side = fc.array(step, { minLength: 1, maxLength: 2 });
  let merged = 0;
  for (const sides of await fc.sample(fc.tuple(side, side), { seed: 1, numRuns: 20 })) {
    using box = new Sandbox();
    const lines = sides.map((steps, index) =>
      `mkdir -p x; (${steps.join(" || :; ")}) || : ${index}`
    );
    const { ours, byGit } = await mergeOf(box, base, lines);
    if ("conflict" in ours) continue;
    deepEqual([byGit.code, byGit.stdout.trim()], [0, ours.tree], lines.join("\n"));
    merged++;
  }
  ok(merged >= 8, `only ${merged} merged`);
});

Deno.test("trees that name a billion paths are a conflict, found quickly", async () => {
  using door = await Doorway.create();
  const { objects } = door.writer.repo;
  function bomb(parents: string[], files: Record<string, Uint8Array>): string {
    let tree = writeFiles(objects, files);
    for (let depth = 0; depth < 30; depth++) {
      tree = writeTree(objects, ["a", "b"].map((name) => ({ mode: TREE_MODE, name, id: tree })));
    }
    return writeCommit(objects, { ...readCommit(objects, door.main), tree, parents });
  }
  const base = bomb([], { file: encode("") });
  const [ours, theirs] = ["left", "right"].map((name) => bomb([base], { [name]: encode("") }));
  using scratch = new Quarantine(door.writer.repo);
  const merge = mergeCommits({ ...door.writer.repo, objects: scratch }, ours, theirs);
  deepEqual(merge, { conflict: `both sides changed over ${MAX_MERGED_PATHS} files and folders` });
});
