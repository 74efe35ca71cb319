import { deepEqual, equal, throws } from "node:assert/strict";
import * as fc from "fast-check";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { tools } from "../../../tests/support/tools.ts";
import { stat } from "../../files.ts";
import { SHA1 } from "../hash.ts";
import { Locks } from "../lock.ts";
import { FileRefs } from "./files.ts";
import { isRefName } from "./name.ts";
import { RefConflict } from "./store.ts";

function setUp(format = "files") {
  const reftable = format === "reftable";
  const box = new Sandbox({ newGit: reftable });
  box.init("work", ...reftable ? ["--ref-format=reftable"] : []);
  const [one, two] = [box.commit("work", "one"), box.commit("work", "two")];
  const seenByGit = (prefix = "refs/") =>
    box.git("work", "for-each-ref", "--format=%(objectname) %(refname)").split("\n")
      .map((line) => ({ name: line.split(" ")[1], id: line.split(" ")[0] }))
      .filter(({ name }) => name?.startsWith(prefix));
  const { refs } = box.open("work");
  return { box, refs, one, two, seenByGit, [Symbol.dispose]: () => box[Symbol.dispose]() };
}

/** Leaves what a writer does that is killed while it has a ref locked. */
function dieHolding(box: Sandbox, name: string): void {
  const [lock, journal] = [`${name}.lock`, "waymark/locks"].map((at) =>
    box.path(`work/.git/${at}`)
  );
  const left = new Map<string, string>();
  {
    using locks = new Locks(box.path("work/.git"));
    locks.take([box.path(`work/.git/${name}`)]);
    for (const path of [lock, journal]) left.set(path, Deno.readTextFileSync(path));
  }
  for (const [path, text] of left) box.write(path, text);
}

for (const format of ["files", "reftable"]) {
  const options = { ignore: format === "reftable" && !tools.newGit };

  Deno.test(`${format}: a transaction with one stale ref changes nothing`, options, () => {
    using world = setUp(format);
    const { refs, one, two } = world;
    const create = { name: "refs/heads/new", from: null, to: one };
    throws(
      () => refs.update([create, { name: "refs/heads/main", from: one, to: one }]),
      RefConflict,
    );
    equal(refs.get("refs/heads/new"), null);
    refs.update([create, { name: "refs/heads/main", from: two, to: one }]);
    deepEqual(world.seenByGit().map(({ id }) => id), [one, one]);
    throws(() => refs.update([create]), RefConflict);
  });

  Deno.test(`${format}: a name cannot be a ref and a folder, until one is deleted`, options, () => {
    using world = setUp(format);
    const create = (name: string) => world.refs.update([{ name, from: null, to: world.one }]);
    create("refs/x/a/b");
    world.refs.pack();
    throws(() => create("refs/x/a"), /exists/);
    throws(() => create("refs/x/a/b/c"), /exists/);
    world.refs.update([{ name: "refs/x/a/b", from: world.one, to: null }]);
    create("refs/x/a");
    deepEqual(world.seenByGit("refs/x/"), [{ name: "refs/x/a", id: world.one }]);
  });

  Deno.test(`${format}: a symbolic ref is read and written through`, options, () => {
    using world = setUp(format);
    world.box.git("work", "symbolic-ref", "HEAD", "refs/heads/unborn");
    deepEqual([world.refs.target("HEAD"), world.refs.get("HEAD")], ["refs/heads/unborn", null]);
    world.refs.update([{ name: "HEAD", from: null, to: world.one }]);
    equal(world.box.git("work", "rev-parse", "unborn"), world.one);
    const [name, target] = ["refs/heads/alias", "refs/heads/main"];
    world.box.git("work", "symbolic-ref", name, target);
    deepEqual(world.refs.list(name), [{ name, id: world.two, target }]);
  });

  Deno.test(
    `${format}: any mix of updates and packing lists as git lists it`,
    options,
    async () => {
      using world = setUp(format);
      const { refs, one, two } = world;
      world.box.git("work", "tag", "--annotate", "--message", "peeled", "v1");
      const names = ["a", "a-b", "a0", "b/c", "b/d", "é", "😀", "\uFF5E"].map((name) =>
        `refs/tags/${name}`
      );
      const step = fc.record({
        name: fc.constantFrom(...names),
        to: fc.constantFrom(one, two, null),
        then: fc.constantFrom("nothing", "we pack", "git packs"),
      });
      for (const { name, to, then } of await fc.sample(step, { seed: 1, numRuns: 40 })) {
        refs.update([{ name, from: refs.get(name), to }]);
        if (then === "we pack") refs.pack();
        if (then === "git packs") world.box.git("work", "pack-refs", "--all");
        equal(refs.get(name), to);
        deepEqual(refs.list(), world.seenByGit());
        const outside = world.seenByGit().filter(({ name }) => !name.startsWith("refs/tags/b/"));
        deepEqual(refs.list("refs/", "refs/tags/b/"), outside);
        deepEqual(refs.list("refs/tags/a"), world.seenByGit("refs/tags/a"));
      }
      equal(world.box.git("work", "rev-parse", "v1^{}"), two);
    },
  );
}

Deno.test("a large transaction goes straight into packed-refs", () => {
  using world = setUp();
  const names = Array.from({ length: 300 }, (_, index) => `refs/many/${index}`);
  world.refs.update([{ name: names[0], from: null, to: world.two }]);
  world.refs.update(names.map((name) => ({ name, from: world.refs.get(name), to: world.one })));
  deepEqual(world.seenByGit("refs/many/").map(({ id }) => id), names.map(() => world.one));
  deepEqual([...Deno.readDirSync(world.box.path("work/.git/refs/many"))], []);
});

Deno.test("a large packed-refs answers the same, bisected on the disk or read whole", () => {
  using world = setUp();
  const { box, one } = world;
  box.git("work", "tag", "--annotate", "--message", "peeled", "v1");
  const tag = world.refs.get("refs/tags/v1")!;
  const long = `${"x".repeat(240)}/`.repeat(5);
  const names = Array.from(
    { length: 3000 },
    (_, index) => `refs/tags/${index % 30}/${index % 500 === 0 ? long : ""}é${index}`,
  );
  world.refs.update(names.map((name, index) => ({ name, from: null, to: index % 3 ? one : tag })));
  Deno.writeTextFileSync(
    box.path("work/.git/packed-refs"),
    Deno.readTextFileSync(box.path("work/.git/packed-refs"))
      .replaceAll(RegExp(`^${tag} .*\n`, "gm"), `$&^${world.two}\n`),
  );
  const fresh = () => new FileRefs(box.path("work/.git"), box.path("work/.git"), SHA1);
  const all = world.seenByGit("refs/tags/");
  equal(all.length, 3001);
  for (const { name, id } of all) {
    deepEqual([fresh().get(name), fresh().get(`${name}x`)], [id, null]);
  }
  for (const prefix of ["refs/a", "refs/tags/", "refs/tags/1", "refs/tags/9/", "refs/z"]) {
    deepEqual(fresh().list(prefix), all.filter(({ name }) => name.startsWith(prefix)));
  }
});

Deno.test("the locks of a killed Waymark are cleared, and git's own are waited for", async () => {
  using world = setUp();
  const { box, refs, one, two } = world;
  dieHolding(box, "refs/heads/main");
  refs.update([{ name: "refs/heads/main", from: two, to: one }]);

  const lock = box.write("work/.git/refs/heads/main.lock", `${two}\n`);
  const finishing = box.run(["sh", "-c", `sleep 0.2; mv "$0" "\${0%.lock}"`, lock]);
  throws(() => refs.update([{ name: "refs/heads/main", from: one, to: null }]), RefConflict);
  await finishing;
  deepEqual([refs.get("refs/heads/main"), stat(lock)], [two, undefined]);
});

Deno.test("a killed Waymark's locks go when the repository is opened, and a live one's stay", () => {
  using world = setUp();
  const { box } = world;
  const gitDir = box.path("work/.git");
  const lock = `${gitDir}/refs/heads/main.lock`;
  {
    using locks = new Locks(gitDir);
    locks.take([`${gitDir}/refs/heads/main`]);
    Deno.utimeSync(lock, 1, 1);
    box.open("work");
    equal(stat(lock)?.isFile, true);
  }
  dieHolding(box, "refs/heads/main");
  box.open("work");
  box.commit("work", "three");
  equal(stat(`${gitDir}/waymark/locks`)?.size, 0);
});

Deno.test("nothing that a killed Waymark listed is removed unless it is Waymark's", () => {
  using world = setUp();
  const { box, one } = world;
  const others = [
    box.write("work/.git/refs/heads/main.lock", `${one}\n`),
    box.write("work/.git/packed-refs.lock", ""),
    box.write("work/Cargo.lock", "[[package]]\n"),
  ];
  for (const path of others) Deno.utimeSync(path, 1, 1);
  const listed = "refs/heads/main\npacked-refs\n../Cargo\nwaymark~0/../../Cargo\n";
  const journal = box.write("work/.git/waymark/locks", listed);
  box.open("work");
  deepEqual([others.filter((path) => !stat(path)), stat(journal)?.size], [[], 0]);

  Deno.removeSync(journal);
  Deno.symlinkSync(others[2], journal);
  box.open("work");
  equal(Deno.readTextFileSync(others[2]), "[[package]]\n");
});

Deno.test("refs move on a file system that has no hard links", () => {
  using world = setUp();
  const { refs, one, two } = world;
  const { linkSync } = Deno;
  Deno.linkSync = () => {
    throw new Deno.errors.NotSupported();
  };
  try {
    refs.update([{ name: "refs/heads/main", from: two, to: one }]);
  } finally {
    Deno.linkSync = linkSync;
  }
  deepEqual(world.seenByGit(), [{ name: "refs/heads/main", id: one }]);
});

Deno.test("no ref is locked while the disk syncs", () => {
  using world = setUp();
  const { box, refs, one, two } = world;
  const { prototype } = Deno.FsFile;
  const { syncSync, syncDataSync } = prototype;
  const locked: boolean[] = [];
  const note = () => void locked.push(Boolean(stat(box.path("work/.git/refs/heads/main.lock"))));
  Object.assign(prototype, { syncSync: note, syncDataSync: note });
  try {
    refs.update([{ name: "refs/heads/main", from: two, to: one }]);
  } finally {
    Object.assign(prototype, { syncSync, syncDataSync });
  }
  deepEqual(locked, [false, false]);
});

Deno.test("a damaged ref is an error, not an absence", () => {
  using world = setUp();
  world.box.write("work/.git/refs/heads/main", "");
  throws(() => world.refs.get("refs/heads/main"), /corrupt/);
  world.box.write("work/.git/packed-refs", `${world.one} refs/heads/cut`);
  throws(() => world.refs.list("refs/tags/"), /cut short/);
});

Deno.test("a name is valid exactly when git says so", async () => {
  using box = new Sandbox();
  const parts = fc.constantFrom("a", "é", "/", ".", ".lock", "@", "{", "~", " ", "*", "\\", "-");
  for (
    const tail of await fc.sample(fc.array(parts, { maxLength: 4 }), { seed: 2, numRuns: 150 })
  ) {
    const name = `refs/${tail.join("")}`;
    equal(isRefName(name), (await box.run(["git", "check-ref-format", name])).code === 0, name);
  }
  equal(isRefName("config"), false);
});

Deno.test("sorting packed-refs keeps a name that is not UTF-8", () => {
  using box = new Sandbox();
  const repo = box.open(box.init("repo", "--bare"));
  const id = repo.objects.write("blob", new Uint8Array());
  const latin1 = (text: string) => Uint8Array.from(text, (char) => char.charCodeAt(0));
  const [path, kept] = [box.path("repo/packed-refs"), `${id} refs/tags/caf\xe9\n`];
  Deno.writeFileSync(path, latin1(`${id} refs/tags/gone\n${kept}`));
  repo.refs.update([{ name: "refs/tags/gone", from: id, to: null }]);
  deepEqual(Deno.readFileSync(path), latin1(`# pack-refs with: sorted \n${kept}`));
});
