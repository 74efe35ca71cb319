// Stock git's housekeeping, run at the worst moments of Waymark's own writes.
import assert from "node:assert/strict";
import { listFolder, remove } from "../src/files.ts";
import { ingestPack } from "../src/git/incoming/ingest.ts";
import { Quarantine } from "../src/git/objects/quarantine.ts";
import { repack } from "../src/git/upkeep/repack.ts";
import { openHub } from "../src/hub/hub.ts";
import { pass } from "../src/policy/door.ts";
import { fetch } from "../src/verbs/point/exchange.ts";
import { commitOf, made, packOf, treeOf } from "./support/packs.ts";
import { team } from "./support/points.ts";
import { Sandbox } from "./support/sandbox.ts";
import { serveInProcess, startServer } from "./support/server.ts";
import { tools } from "./support/tools.ts";

const blob = made("blob", "acknowledged");
const tree = treeOf(["100644 a", blob.id]);
const commit = commitOf(tree.id);
const update = { name: "refs/heads/main", from: null, to: commit.id };

/** Runs `meanwhile` once, just before the first such call on a path that matches. */
function before(call: "openSync" | "removeSync", pattern: RegExp, meanwhile: () => void) {
  const original = Deno[call] as (...args: unknown[]) => unknown;
  let isDue = true;
  const hooked = (...args: unknown[]) => {
    if (isDue && pattern.test(`${args[0]}`)) {
      isDue = false;
      meanwhile();
    }
    return original(...args);
  };
  Object.assign(Deno, { [call]: hooked });
  return {
    [Symbol.dispose]() {
      Object.assign(Deno, { [call]: original });
      assert.ok(!isDue, "the moment never came");
    },
  };
}

async function push(box: Sandbox): Promise<void> {
  using hub = openHub(box.open("repo"), box.context("repo"));
  using quarantine = new Quarantine(hub.repo);
  await ingestPack(quarantine, [packOf(commit, tree, blob)]);
  quarantine.keepPacks();
  await pass(hub, { caller: { kind: "local" }, updates: [update], quarantine });
}

const gc = (box: Sandbox) => repack(box.open("repo"), { now: new Date(), grace: 60 });
const packFiles = (box: Sandbox) =>
  listFolder(box.path("repo/objects/pack")).map(({ name }) => `repo/objects/pack/${name}`);

function assertWhole(box: Sandbox): void {
  assert.equal(box.git("repo", "show", "main:a"), "acknowledged");
  box.git("repo", "fsck", "--strict");
  assert.deepEqual(packFiles(box).filter((name) => name.endsWith(".keep")), []);
}

for (const newGit of [false, true]) {
  const test = (name: string, story: (box: Sandbox) => Promise<void>) =>
    Deno.test(
      `${newGit ? "new" : "old"} git: ${name}`,
      { ignore: newGit && !tools.newGit },
      async () => {
        using box = new Sandbox({ newGit });
        box.init("repo", "--bare");
        await story(box);
        assertWhole(box);
      },
    );

  for (const command of ["repack -a -d", "gc --prune=now"]) {
    test(`\`${command}\` between a pack's arrival and its ref's move`, async (box) => {
      using _ = before("openSync", /waymark\/locks$/, () => box.git("repo", ...command.split(" ")));
      await push(box);
    });
  }

  test("`repack` writes its own pack again, just as gc is about to remove that", async (box) => {
    await push(box);
    // With this, the two collectors put the objects in different orders.
    box.git("repo", "tag", "-a", "-m", "tag", "tag", "main");
    box.git("repo", "repack", "-a");
    using _ = before("removeSync", /\.(idx|bitmap)$/, () => box.git("repo", "repack", "-a", "-d"));
    await gc(box);
  });

  test("`repack` removes the packs that it listed before a gc", async (box) => {
    await push(box);
    await gc(box);
    const listed = packFiles(box);
    box.git("repo", "repack", "-a");
    await gc(box);
    for (const name of listed) remove(box.path(name));
  });
}

/** Repacks a clone just before Waymark next moves a ref. It must then have lost nothing. */
function repackBeforeRefsMove(box: Sandbox, clone: string): Disposable {
  const files = () => listFolder(box.path(`${clone}/.git/objects/pack`)).map(({ name }) => name);
  const known = files();
  const stack = new DisposableStack();
  stack.defer(() => {
    box.git(clone, "fsck", "--strict");
    assert.deepEqual(files().filter((name) => name.endsWith(".keep")), []);
  });
  stack.use(before("openSync", /waymark\/locks$/, () => {
    assert.notDeepEqual(files(), known, "no pack has arrived");
    box.git(clone, "repack", "-a", "-d");
  }));
  return stack;
}

Deno.test("`repack -a -d` loses nothing of a save that is large enough to be a pack", () => {
  using box = new Sandbox();
  const [agent] = team(box, "agent");
  // Only a chain of many Points has enough small objects.
  for (let turn = 0; turn < 64; turn++) agent.say(`${turn} ${"word ".repeat(200_000)}`);
  using _ = repackBeforeRefsMove(box, "agent");
  assert.ok(agent.save().points.length >= 8);
});

for (const way of ["the built-in client", "the user's git"]) {
  Deno.test(`\`repack -a -d\` loses nothing of Points fetched by ${way}`, async () => {
    using box = new Sandbox();
    const [author, reader] = team(box, "author", "reader");
    for (let turn = 0; turn < 10; turn++) author.record(`turn ${turn}`);
    box.git("author", "push", "origin", "refs/heads/point-context/*:refs/heads/point-context/*");
    await using hub = serveInProcess(box, { open: true });
    if (way === "the user's git") box.git("reader", "config", "fetch.unpackLimit", "1");
    else box.git("reader", "remote", "set-url", "origin", `${hub.url}/remote.git`);
    using _ = repackBeforeRefsMove(box, "reader");
    assert.equal((await fetch({ repo: reader.repo, context: reader.context })).added, 10);
  });
}

Deno.test("small pushes add no pack while `git gc` runs, as it must list them in one read", async () => {
  using box = new Sandbox();
  box.init("repo", "--bare");
  box.init("work");
  await using server = await startServer(box, { root: ".", flags: ["--open"] });
  const filesAfterPush = async (): Promise<number> => {
    box.commit("work", "more");
    const argv = ["git", "push", `${server.url}/repo`, "main"];
    assert.equal((await box.run(argv, { cwd: "work" })).code, 0);
    return packFiles(box).length;
  };
  assert.equal(await filesAfterPush(), 2);
  box.write("repo/gc.pid", "1 example.com");
  assert.equal(await filesAfterPush(), 2);
  box.git("repo", "fsck", "--strict");
});
