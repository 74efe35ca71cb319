import { equal, notEqual } from "node:assert/strict";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { writeAtomically } from "../../files.ts";
import { isUnchanged, type Stamp, stampOf, stampOfRefs } from "./stamp.ts";

async function settled(take: () => Stamp): Promise<string> {
  while (true) {
    const stamp = take();
    if (stamp !== null) return stamp;
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
}

Deno.test("a stamp holds while a file rests, and shows its coming, replacing and going", async () => {
  using box = new Sandbox();
  const path = box.path("file");
  const changes = [
    () => writeAtomically(path, "one"),
    () => writeAtomically(path, "two"),
    () => Deno.writeTextFileSync(path, "six"),
    () => Deno.removeSync(path),
  ];
  for (const change of changes) {
    const before = await settled(() => stampOf(box.path("other"), path));
    equal(isUnchanged(before, stampOf(box.path("other"), path)), true);
    change();
    notEqual(await settled(() => stampOf(box.path("other"), path)), before);
  }
});

Deno.test("no change is missed, however soon it follows the last", () => {
  using box = new Sandbox();
  const path = box.write("file", "0");
  for (let round = 0; round < 500; round++) {
    const before = stampOf(path);
    Deno.writeTextFileSync(path, `${round % 10}`);
    equal(isUnchanged(before, stampOf(path)), false);
  }
});

Deno.test("a time in whole seconds is doubted for longer, and one far ahead is not for ever", () => {
  using box = new Sandbox();
  const path = box.write("file", "");
  const second = Math.ceil(Date.now() / 1000);
  Deno.utimeSync(path, second + 1, second + 1);
  equal(stampOf(path), null);
  Deno.utimeSync(path, second + 3600, second + 3600);
  notEqual(stampOf(path), null);
});

Deno.test("the stamp of some refs shows each thing that git does to them, and no other", async () => {
  using box = new Sandbox();
  const gitDir = `${box.init("work")}/.git`;
  const [one, two] = [box.commit("work", "one"), box.commit("work", "two")];
  const take = () => settled(() => stampOfRefs(gitDir, ["refs/hub/"]));
  const name = "refs/hub/task/a";
  const steps = [[name, one], [name, two], ["-d", name], [name, one]]
    .map((args) => ["update-ref", ...args]);
  for (const step of [...steps, ["pack-refs", "--all"], ["update-ref", "-d", name]]) {
    const before = await take();
    box.git("work", "update-ref", "refs/heads/elsewhere", box.commit("work", "more"));
    equal(await take(), before);
    box.git("work", ...step);
    notEqual(await take(), before);
  }
});
