import { deepEqual, equal, match, throws } from "node:assert/strict";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { tools } from "../../tests/support/tools.ts";
import { concat, decode, encode } from "../bytes.ts";
import { encodeCommit, parseCommit, splitSignature, writeCommit } from "./commit.ts";
import { findRepository } from "./discover.ts";
import { SHA1, SHA256 } from "./hash.ts";
import { identityAt } from "./identity.ts";
import { currentBranch, initRepository } from "./repository.ts";
import { parseTag } from "./tag.ts";
import { encodeTree, FILE_MODE, parseTree, TREE_MODE, writeFiles, writeTree } from "./tree.ts";
import { treeChanges } from "./tree_changes.ts";

const me = identityAt("Dev", "dev@example.com", new Date(0));

for (const hash of [SHA1, SHA256]) {
  Deno.test(`what Waymark writes in ${hash.name} passes git fsck --strict`, () => {
    using box = new Sandbox();
    using repo = initRepository(box.path("bare"), { hash });
    const inner = writeFiles(repo.objects, { "é": encode("one"), empty: new Uint8Array() });
    const blob = repo.objects.write("blob", encode("two"));
    const tree = writeTree(repo.objects, [
      { mode: TREE_MODE, name: "a", id: inner },
      ...["a.b", "a0", "😀", "\uFF5E"].map((name) => ({ mode: FILE_MODE, name, id: blob })),
    ]);
    const commit = { tree, parents: [], author: me, committer: me, message: "first\n" };
    const id = writeCommit(repo.objects, commit);
    repo.refs.update([{ name: "HEAD", from: null, to: id }]);

    equal(box.git("bare", "fsck", "--strict"), "");
    equal(box.git("bare", "show", "main:a/é"), "one");
  });

  Deno.test(`whatever git writes in ${hash.name}, loose or packed, encodes back to its bytes`, () => {
    using box = new Sandbox();
    box.init("work", `--object-format=${hash.name}`);
    const lines = Array.from({ length: 400 }, (_, line) => `line ${line}\n`).join("");
    for (const turn of [1, 2, 3]) box.commit("work", `turn ${turn}`, { "src/a": lines + turn });
    box.git("work", "tag", "--annotate", "--message", "release", "v1");
    const repo = box.open("work");
    const listed = box.git("work", "cat-file", "--batch-all-objects", "--batch-check").split("\n");

    for (const packed of [false, true]) {
      if (packed) box.git("work", "gc", "--quiet", "--prune=now");
      for (const [id, type, size] of listed.map((line) => line.split(" "))) {
        const { bytes } = repo.objects.read(id);
        deepEqual(repo.objects.header(id), { type, size: Number(size) });
        if (type === "commit") deepEqual(encodeCommit(parseCommit(bytes)), bytes);
        if (type === "tree") deepEqual(encodeTree(parseTree(bytes, hash)), bytes);
        if (type !== "tag") continue;
        const { object, name, message } = parseTag(bytes);
        deepEqual([object, name, message], [repo.refs.get("HEAD"), "v1", "release\n"]);
      }
    }
  });
}

Deno.test("a signed commit keeps its headers, and splits into what was signed", () => {
  const head =
    `tree ${SHA1.zero}\nauthor A <a@example.com> 1 +0100\ncommitter A <a@example.com> 1 +0100\n`;
  const bytes = encode(`${head}gpgsig BEGIN\n \n END\nnovel yes\n\nwhy\n\ngpgsig text\n`);
  deepEqual(encodeCommit(parseCommit(bytes)), bytes);
  const signed = splitSignature(bytes, SHA1)!;
  equal(signed.signature, "BEGIN\n\nEND\n");
  equal(decode(signed.payload), `${head}novel yes\n\nwhy\n\ngpgsig text\n`);
});

Deno.test("a large blob streams in and out, loose and packed", async () => {
  using box = new Sandbox();
  const repo = box.open(box.init("work"));
  const chunks = Array.from({ length: 24 }, () => crypto.getRandomValues(new Uint8Array(65_536)));
  const id = repo.objects.write("blob", concat(chunks));
  box.git("work", "update-ref", "refs/tags/large", id);
  for (const packed of [false, true]) {
    if (packed) box.git("work", "gc", "--quiet", "--prune=now");
    const streamed = await Array.fromAsync(repo.objects.stream(id)!);
    equal(streamed.length > 1, true);
    equal(concat(streamed).toBase64(), concat(chunks).toBase64());
  }
});

Deno.test("a damaged object is an error, not an absence or other content", () => {
  using box = new Sandbox();
  const { database } = box.open(box.init("work"));
  const [one, two] = ["one", "two"].map((text) => database.write("blob", encode(text)));
  Deno.renameSync(database.loose.pathOf(two), database.loose.pathOf(one));
  throws(() => database.find(one), /does not match its id/);
  box.write(database.loose.pathOf(two), "");
  throws(() => database.find(two), /is corrupt/);
});

Deno.test("the repository is found where git finds it", () => {
  using box = new Sandbox();
  const main = box.init("dépôt one");
  box.commit(main, "first", { "deep/er/file": "x" });
  box.git(main, "worktree", "add", "--quiet", "../linked");
  box.git(".", "clone", "--quiet", "--bare", main, "bare.git");
  box.git(
    main,
    "-c",
    "protocol.file.allow=always",
    "submodule",
    "--quiet",
    "add",
    "../bare.git",
    "sub",
  );

  for (const cwd of [main, `${main}/deep/er`, "linked/deep", `${main}/sub/deep`]) {
    const repo = box.open(cwd);
    const asked = ["--git-dir", "--git-common-dir", "--show-toplevel"];
    const expected = box.git(cwd, "rev-parse", "--path-format=absolute", ...asked).split("\n");
    deepEqual([repo.gitDir, repo.commonDir, repo.workTree], expected);
    equal(currentBranch(repo), box.git(cwd, "branch", "--show-current"));
  }
  equal(box.open("bare.git/refs").workTree, null);
  using named = findRepository(box.root, { GIT_DIR: `${main}/.git`, GIT_WORK_TREE: "linked" });
  deepEqual([named.gitDir, named.workTree], [`${main}/.git`, box.path("linked")]);
  throws(() => findRepository(`${main}/deep`, { GIT_CEILING_DIRECTORIES: main }), /not in a git/);
});

Deno.test("objects come from alternates, and a partial clone fetches what it lacks", () => {
  using box = new Sandbox();
  box.commit(box.init("origin"), "first", { file: "content" });
  box.git("origin", "config", "uploadpack.allowFilter", "true");
  box.git(".", "clone", "--quiet", "--shared", "origin", "borrower");
  box.git(
    ".",
    "clone",
    "--quiet",
    "--bare",
    "--filter=blob:none",
    `file://${box.path("origin")}`,
    "partial",
  );
  const blob = box.git("origin", "rev-parse", "HEAD:file");

  equal(decode(box.open("borrower").objects.read(blob).bytes), "content");
  equal(box.open("partial").objects.has(blob), false);
  equal(decode(box.open("partial").objects.read(blob).bytes), "content");
});

Deno.test("an extension that Waymark does not know stops it", () => {
  using box = new Sandbox();
  box.write(
    `${box.init("work")}/.git/config`,
    "[core]\nrepositoryformatversion=1\n[extensions]\nnovel=1",
  );
  throws(() => box.open("work"), /extensions.novel/);
});

Deno.test(
  "another user's checkout needs safe.directory, as in git",
  { ignore: Deno.uid() !== 0 },
  () => {
    using box = new Sandbox();
    const work = box.init("work");
    Deno.chownSync(work, 4242, 4242);
    throws(() => box.open(work), /belongs to another user/);
    box.git(".", "config", "--global", "safe.directory", work);
    equal(box.open(work).workTree, work);
  },
);

Deno.test("a reftable repository shows its unborn branch", { ignore: !tools.newGit }, () => {
  using box = new Sandbox({ newGit: true });
  const repo = box.open(box.init("work", "--ref-format=reftable"));
  deepEqual([currentBranch(repo), repo.refs.get("HEAD")], ["main", null]);
});

Deno.test("tree changes are the files that git diff names", () => {
  using box = new Sandbox();
  box.commit(box.init("work"), "first", {
    same: "1",
    "dir/edited": "1",
    "dir/gone": "1",
    swap: "1",
  });
  box.git("work", "rm", "--quiet", "dir/gone", "swap");
  box.commit("work", "second", { "dir/edited": "2", "swap/now-a-folder": "2" });
  const [before, after] = box.git("work", "rev-parse", "HEAD~^{tree}", "HEAD^{tree}").split("\n");
  const changes = [...treeChanges(box.open("work").objects, before, after)];
  const expected = box.git("work", "diff", "--name-only", "--no-renames", before, after);
  equal(changes.map(({ path }) => path).join("\n"), expected);
  match(expected, /swap\/now-a-folder/);
});
