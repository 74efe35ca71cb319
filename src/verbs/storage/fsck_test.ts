import assert from "node:assert/strict";
import { HubWriter } from "../../../tests/support/hub.ts";
import { growHistory, treeOf } from "../../../tests/support/packs.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { readCommit } from "../../git/commit.ts";
import { readTree } from "../../git/tree.ts";
import { openHub } from "../../hub/hub.ts";
import { fsck } from "./fsck.ts";

const TASK = { type: "task.opened", title: "a", description: "", refs: [], pulls: [] } as never;

async function problemsOf(box: Sandbox, cwd: string) {
  using hub = openHub(box.open(cwd), box.context(cwd));
  return (await fsck(hub)).problems.map(({ subject, message }) => `${subject}: ${message}`).join(
    "\n",
  );
}

function replace(path: string, edit: (bytes: Uint8Array) => Uint8Array) {
  const bytes = Deno.readFileSync(path);
  Deno.removeSync(path);
  Deno.writeFileSync(path, edit(bytes));
  return { [Symbol.dispose]: () => Deno.writeFileSync(path, bytes) };
}

Deno.test("fsck finds a flipped bit or a cut in a pack or its index", async () => {
  using box = new Sandbox();
  box.init("repo", "--bare");
  await growHistory(box, "repo", 30);
  assert.equal(await problemsOf(box, "repo"), "");
  const [{ stem }] = box.open("repo").database.packs();
  for (const path of [`${stem}.pack`, `${stem}.idx`]) {
    for (
      const damage of [
        (b: Uint8Array) => b.with(2000, b[2000] ^ 1),
        (b: Uint8Array) => b.slice(0, 1500),
      ]
    ) {
      using _damaged = replace(path, damage);
      assert.ok((await problemsOf(box, "repo")).includes(path));
    }
  }
});

Deno.test("fsck tells a lost payload from a redacted one, and only notes a refused record", async () => {
  using box = new Sandbox();
  const writer = await HubWriter.create(box, box.init("repo", "--bare"));
  const { repo } = writer;
  await writer.write(writer.newRef("task"), "stranger", TASK);
  const sound = await fsck(writer.hub);
  assert.deepEqual([sound.ok, sound.logs, sound.notes.length], [true, 2, 1]);

  const ref = writer.newRef("task");
  const { tree } = readCommit(repo.objects, await writer.write(ref, "operator", TASK));
  const [payload] = readTree(repo.objects, tree);
  repo.database.loose.remove(payload.id);
  const problems = await problemsOf(box, "repo");
  assert.match(problems, RegExp(`${ref}: .*no tombstone names it`));
  assert.match(problems, RegExp(`${payload.id}: this blob is missing`));
});

Deno.test("fsck checks Points and trees, and the command exits 1 on damage", async () => {
  using box = new Sandbox();
  box.init("clone");
  const code = box.commit("clone", "first", { "a.txt": "a" });
  const session = box.write("session.jsonl", '{"id":"1","role":"user","text":"hello"}\n');
  await box.ok("clone", "point", "save", "--session", session);
  assert.match(
    await box.ok("clone", "fsck"),
    /^checked 7 object\(s\), 0 log\(s\) and 1 Point\(s\)$/,
  );

  box.git("clone", "branch", `point-context/v1/nodes/${"1".repeat(40)}`, code);
  box.open("clone").objects.write("tree", treeOf(["40000 .git", "1".repeat(40)]).bytes);
  const { code: exit, stdout } = await box.waymark("clone", ["fsck"]);
  assert.equal(exit, 1);
  for (const problem of [/hasDotgit/, /points to another Point/, /is not a Point/]) {
    assert.match(stdout, problem);
  }
});
