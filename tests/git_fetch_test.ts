/** Stock git, old and new, in both versions of the protocol, and isomorphic-git, against the server. */
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as isomorphic from "isomorphic-git";
import http from "isomorphic-git/http/web";
import { growHistory, noise } from "./support/packs.ts";
import { Sandbox } from "./support/sandbox.ts";
import { serveInProcess } from "./support/server.ts";
import { tools } from "./support/tools.ts";

type Git = (cwd: string, ...args: string[]) => Promise<string>;

/** Runs git without blocking the server in this process, and gives all that it printed. */
function gitOf(box: Sandbox, ...settings: string[]): Git {
  return async (cwd, ...args) => {
    const options = settings.flatMap((setting) => ["-c", setting]);
    const { code, stdout, stderr } = await box.run(["git", ...options, ...args], { cwd });
    assert.equal(code, 0, `git ${args.join(" ")}\n${stderr}`);
    return (stdout + stderr).trim();
  };
}

function story(name: string, tell: (box: Sandbox, git: Git, url: string) => Promise<void>) {
  for (const newGit of [false, true]) {
    for (const version of [0, 2]) {
      const title = `${name} (${newGit ? "new" : "old"} git, v${version})`;
      Deno.test(title, { ignore: newGit && !tools.newGit }, async () => {
        using box = new Sandbox({ newGit });
        box.init("hub/repo", "--bare");
        await using server = serveInProcess(box, { root: "hub", open: true });
        const git = gitOf(box, `protocol.version=${version}`, "transfer.fsckObjects=true");
        await tell(box, git, `${server.url}/repo`);
        assert.deepEqual(box.warnings, []);
      });
    }
  }
}

const countOf = (box: Sandbox, cwd: string, ...args: string[]) =>
  Number(box.git(cwd, "rev-list", "--count", ...args));

story("an empty repository is cloned, pushed to, tagged and pruned", async (box, git, url) => {
  assert.match(await git(".", "clone", `${url}.git`, "a"), /empty repository/);
  box.git("a", "switch", "--quiet", "--orphan", "main");
  const first = box.commit("a", "first", { "a.txt": "a" });
  box.git("a", "tag", "--annotate", "--message=one", "v1");
  box.git("a", "tag", "--annotate", "--message=nested", "v1-signed-off", "v1");
  box.git("a", "tag", "light", "HEAD:a.txt");
  await git("a", "push", "--atomic", "--tags", "origin", "main", "main:topic");
  box.git("hub/repo", "symbolic-ref", "refs/heads/alias", "refs/heads/main");
  const listed = await git(".", "ls-remote", "--symref", url);
  assert.equal(listed, await git(".", "ls-remote", "--symref", "hub/repo"));

  await git(".", "clone", url, "b");
  assert.equal(box.git("b", "rev-parse", "HEAD", "v1^{}"), `${first}\n${first}`);
  box.commit("a", "second", { "b.txt": "b" });
  box.git("a", "tag", "--annotate", "--message=two", "v2");
  await git("a", "push", "origin", "main", "v2", ":topic");
  await git("b", "pull", "--prune");
  assert.equal(box.git("b", "describe"), "v2");
  assert.equal(box.git("b", "branch", "--remotes", "--list", "*/topic"), "");
  for (const cwd of ["hub/repo", "b"]) box.git(cwd, "fsck", "--strict");
});

story("a fetch negotiates past local commits, and gets only what is new", async (box, git, url) => {
  const old = await growHistory(box, "hub/repo", 60);
  await git(".", "clone", url, "a");
  await growHistory(box, "hub/repo", 2);
  // Enough to take several rounds, and for git to gzip its requests.
  const local = Array.from(
    { length: 90 },
    (_, count) =>
      `commit refs/heads/local\ncommitter Dev <dev@example.com> ${1_800_000_000 + count} +0000\n` +
      `data 0\n${count ? "" : `from ${old}\n`}`,
  );
  await box.run(["git", "fast-import", "--quiet"], { cwd: "a", input: local.join("") });
  box.git("a", "update-ref", "-d", "refs/remotes/origin/main");
  box.git("a", "reset", "--quiet", "--hard", "local");

  const expected = countOf(box, "hub/repo", "--objects", `${old}..main`);
  assert.match(await git("a", "fetch", "--progress"), RegExp(`Sending ${expected} objects`));
  box.git("a", "fsck", "--strict");
});

story("a shallow clone deepens, pushes and becomes whole", async (box, git, url) => {
  await growHistory(box, "hub/repo", 30);
  box.git("hub/repo", "tag", "early", "main~20");
  const depth = () => countOf(box, "a", "origin/main");
  await git(".", "clone", "--depth=1", url, "a");
  assert.equal(depth(), 1);
  await git("a", "fetch", "--depth=3");
  assert.equal(depth(), 3);
  await git("a", "fetch", "--deepen=2");
  assert.equal(depth(), 5);
  await git("a", "fetch", `--shallow-since=${1_700_000_000 + 60 * 20}`);
  assert.equal(depth(), 10);
  await git("a", "fetch", "--shallow-exclude=early");
  assert.equal(depth(), 20);

  box.commit("a", "from a shallow clone", { "new.txt": "new" });
  await git("a", "push");
  await growHistory(box, "hub/repo", 2);
  await git("a", "fetch");
  assert.equal(depth(), 23);
  await git("a", "fetch", "--depth=1");
  assert.equal(depth(), 1);
  await git("a", "fetch", "--unshallow");
  assert.equal(depth(), 33);
  for (const cwd of ["hub/repo", "a"]) box.git(cwd, "fsck", "--strict");
});

story("--unshallow of one branch makes every branch whole", async (box, git, url) => {
  await growHistory(box, "hub/repo", 5);
  const side = box.git("hub/repo", "commit-tree", "-m", "side", "-p", "main~3", "main^{tree}");
  box.git("hub/repo", "branch", "side", side);
  await git(".", "clone", "--depth=1", "--no-single-branch", url, "a");
  await git("a", "fetch", "--unshallow", "origin", "main");
  assert.equal(box.git("a", "rev-parse", "--is-shallow-repository"), "false");
  assert.equal(countOf(box, "a", "origin/side"), 3);
  box.git("a", "fsck", "--strict");
});

story(
  "a merge is cut where git cuts it, and a shallow repository is served",
  async (box, git, url) => {
    box.init("work");
    await growHistory(box, "work", 9);
    const tree = "main^{tree}";
    const side = box.git("work", "commit-tree", "-m", "side", "-p", "main~5", tree);
    const merge = box.git("work", "commit-tree", "-m", "merge", "-p", "main", "-p", side, tree);
    await git("work", "push", url, `${merge}:refs/heads/main`);
    await git(".", "clone", "--bare", "--depth=4", url, "hub/ours");
    await git(".", "clone", "--bare", "--depth=4", `file://${box.path("hub/repo")}`, "gits");
    assert.equal(box.read("hub/ours/shallow"), box.read("gits/shallow"));

    await git(".", "clone", url.replace(/repo$/, "ours"), "again");
    assert.equal(box.git("again", "rev-list", "HEAD"), box.git("gits", "rev-list", "HEAD"));
  },
);

story("a partial clone gets what git would send, and the rest on demand", async (box, git, url) => {
  await growHistory(box, "hub/repo", 20);
  box.git("hub/repo", "config", "uploadpack.allowFilter", "true");
  const objects = (cwd: string) => box.git(cwd, "cat-file", "--batch-all-objects", "--batch-check");
  for (const filter of ["blob:none", "blob:limit=1615", "tree:0", "tree:2"]) {
    const [ours, gits] = ["ours", "gits"].map((name) => name + filter.replace(":", "-"));
    await git(".", "clone", "--bare", `--filter=${filter}`, url, ours);
    await git(".", "clone", "--bare", `--filter=${filter}`, `file://${box.path("hub/repo")}`, gits);
    assert.equal(objects(ours), objects(gits), filter);
  }
  await git(".", "clone", "--filter=blob:none", url, "a");
  await growHistory(box, "hub/repo", 1);
  await git("a", "pull");
  assert.equal(await git("a", "show", "HEAD~9"), box.git("hub/repo", "show", "HEAD~9"));
});

story("SHA-256 works both ways, with a push too large for one buffer", async (box, git, url) => {
  box.init("hub/long", "--bare", "--object-format=sha256");
  box.init("a", "--object-format=sha256");
  box.write("a/large.bin", noise(2_500_000, 1));
  const tip = box.commit("a", "large");
  await git("a", "push", url.replace(/repo$/, "long"), "main");
  await git(".", "clone", url.replace(/repo$/, "long"), "b");
  assert.equal(box.git("b", "rev-parse", "HEAD"), tip);
  box.git("hub/long", "fsck", "--strict");
});

Deno.test("isomorphic-git clones, deepens, pushes and fetches", async () => {
  using box = new Sandbox();
  box.init("hub/repo", "--bare");
  await growHistory(box, "hub/repo", 10);
  await using server = serveInProcess(box, { root: "hub", open: true });
  const here = { fs, http, dir: box.path("a") };

  await isomorphic.clone({ ...here, url: `${server.url}/repo`, depth: 2, singleBranch: true });
  assert.equal((await isomorphic.log(here)).length, 2);
  await isomorphic.fetch({ ...here, depth: 3, relative: true, singleBranch: true });
  assert.equal((await isomorphic.log(here)).length, 5);

  box.write("a/new.txt", "new");
  await isomorphic.add({ ...here, filepath: "new.txt" });
  const author = { name: "Dev", email: "dev@example.com" };
  const pushed = await isomorphic.commit({ ...here, message: "new", author });
  assert.equal((await isomorphic.push(here)).ok, true);
  assert.equal(box.git("hub/repo", "rev-parse", "main"), pushed);

  const tip = await growHistory(box, "hub/repo", 3);
  assert.equal((await isomorphic.fetch(here)).fetchHead, tip);
  const refs = await isomorphic.listServerRefs({
    http,
    url: `${server.url}/repo`,
    protocolVersion: 2,
  });
  assert.deepEqual(refs.map(({ oid }) => oid), [tip, tip]);
  for (const cwd of ["hub/repo", "a"]) box.git(cwd, "fsck");
});
