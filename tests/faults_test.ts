// A full disk, a read-only repository and damaged files: each gets the right answer or a clear error.
import { deepEqual, doesNotMatch, equal, match, notEqual, ok } from "node:assert/strict";
import { listFolder } from "../src/files.ts";
import { HubWriter } from "./support/hub.ts";
import { writeTestKey } from "./support/keys.ts";
import { noise } from "./support/packs.ts";
import { team } from "./support/points.ts";
import { type Ran, Sandbox, WAYMARK } from "./support/sandbox.ts";
import { startServer } from "./support/server.ts";
import { onPath } from "./support/tools.ts";

/** Mounts of one's own are the only read-only or full file systems that root cannot get past. */
const canMount = Boolean(onPath("unshare")) &&
  new Deno.Command("unshare", { args: ["-rm", "mount", "-t", "tmpfs", "none", "/tmp"] })
    .outputSync().success;

const READS = [
  ["task", "list", "--json"],
  ["session", "list", "--json"],
  ["hub", "whoami", "--json"],
  ["point", "log", "--json"],
  ["why", "HEAD", "--json"],
];

/** A clone with a member, a task, a session and a Point, and a turn that is not saved yet. */
async function project(box: Sandbox) {
  const [agent] = team(box, "work");
  box.env.WAYMARK_KEY = (await writeTestKey(box.root, "operator")).path;
  const writer = await HubWriter.create(box, "work");
  await writer.write(writer.newRef("task"), "operator", { type: "task.opened", title: "Work" });
  await writer.write(writer.newRef("session"), "operator", { type: "session.opened", agent: {} });
  await agent.record("Saved", { commit: box.commit("work", "Change", { "file.txt": "A line\n" }) });
  agent.say("Unsaved");
  const writes = [["task", "open", "--title", "More"], ["point", "save", "--session", agent.path], [
    "gc",
  ]];
  return { agent, writes, answers: await answersOf(box) };
}

async function answersOf(box: Sandbox): Promise<string[]> {
  const answers = [];
  for (const args of READS) answers.push(await box.ok("work", ...args));
  return answers;
}

function assertClearError({ code, stdout, stderr }: Ran, cause: RegExp, args: string[]): void {
  const what = `waymark ${args.join(" ")}\n${stdout}${stderr}`;
  equal(code, 1, what);
  match(stderr, /^error: /m, what);
  match(stderr, cause, what);
  doesNotMatch(stderr, /^\s+at |bug/m, what);
}

/** Runs Waymark in the clone after `before` and ahead of `after`, in a mount namespace of its own. */
function mounted(box: Sandbox, before: string, args: string[], after = ":"): Promise<Ran> {
  const script = `${before} || exit 99; (cd work && exec "$@"); code=$?; ${after}; exit $code`;
  return box.run(["unshare", "-rm", "sh", "-c", script, "sh", ...WAYMARK, ...args]);
}

function onReadOnly(box: Sandbox, args: string[]): Promise<Ran> {
  return mounted(box, "mount --bind -o ro work work", args);
}

/** The clone is copied to a small disk with this much room, and whatever is left there copied back. */
function onFullDisk(box: Sandbox, kibibytes: number, args: string[]): Promise<Ran> {
  const fill =
    "mv work real && mkdir work && mount -t tmpfs -o size=4m none work && cp -a real/. work && " +
    `head -c ${kibibytes}K /dev/zero > work/room && { cat /dev/zero > work/filler 2>&-; rm work/room; }`;
  const restore = "rm -rf work/filler real; cp -a work real; umount work; rmdir work; mv real work";
  return mounted(box, fill, args, restore);
}

function indexFiles(box: Sandbox): string[] {
  const folder = box.path("work/.git/waymark");
  return listFolder(folder).filter(({ name }) => /sqlite|\.db/.test(name)).map(({ name }) =>
    `${folder}/${name}`
  );
}

Deno.test("a read-only repository answers, with or without its index, and refuses writes", {
  ignore: !canMount,
}, async () => {
  using box = new Sandbox();
  const { writes, answers } = await project(box);
  for (const indexed of [true, false]) {
    if (!indexed) { for (const path of indexFiles(box)) Deno.removeSync(path); }
    for (const [index, args] of READS.entries()) {
      const { stdout, stderr } = await onReadOnly(box, args);
      equal(stdout.trim(), answers[index], stderr);
    }
  }
  for (const args of writes) assertClearError(await onReadOnly(box, args), /read-only/i, args);
});

Deno.test("a full disk still answers, and a write there is whole or fails clearly", {
  ignore: !canMount,
}, async () => {
  using box = new Sandbox();
  const { agent, writes, answers } = await project(box);
  for (const path of indexFiles(box)) Deno.removeSync(path);
  for (const [index, args] of READS.entries()) {
    const { stdout, stderr } = await onFullDisk(box, index * 8, args);
    equal(stdout.trim(), answers[index], stderr);
  }

  for (const args of writes) {
    for (let room = 0;; room = 2 * room + 4) {
      const ran = await onFullDisk(box, room, args);
      box.git("work", "fsck", "--strict");
      if (room === 0) notEqual(ran.code, 0);
      if (ran.code === 0) break;
      assertClearError(ran, /space|full/i, args);
    }
  }
  await box.ok("work", "fsck");
  equal(JSON.parse(await box.ok("work", ...READS[0])).length, 2);
  deepEqual(agent.prompts(), ["Saved", "Unsaved"]);
});

Deno.test("a push to a full disk says so, leaves nothing, and works once there is room", {
  ignore: !canMount,
}, async () => {
  using box = new Sandbox();
  box.init("real/repo", "--bare");
  box.init("work");
  const script = 'mkdir hub && mount -t tmpfs -o size=8m none hub && cp -a real/. hub && exec "$@"';
  const program = ["unshare", "-rm", "sh", "-c", script, "sh", ...WAYMARK];
  await using server = await startServer(box, { root: "hub", program, flags: ["--open"] });
  const [url, disk] = [`${server.url}/repo`, `/proc/${server.pid}/root${box.path("hub")}`];
  const leave = (kibibytes: number) => {
    const fill = `rm -f filler; head -c ${kibibytes}K /dev/zero > room; cat /dev/zero > filler`;
    return box.run(["sh", "-c", `cd "$0" && { ${fill}; rm room; }`, disk]);
  };

  let acknowledged = "";
  for (const size of [100, 1_500_000]) {
    box.write("work/file.bin", noise(size, size));
    const tip = box.commit("work", "Change", { "size.txt": `${size}` });
    for (let room = 0;; room += size < 4096 ? 4 : 600) {
      await leave(room);
      const { code, stderr } = await box.run(["git", "push", url, "main"], { cwd: "work" });
      if (code === 0) acknowledged = `${tip}\trefs/heads/main\n`;
      equal((await box.run(["git", "ls-remote", "--heads", url])).stdout, acknowledged);
      deepEqual(
        listFolder(`${disk}/repo/objects/pack`).filter(({ name }) => /^tmp/.test(name)),
        [],
      );
      if (room === 0) notEqual(code, 0);
      if (code === 0) break;
      match(stderr, /remote rejected.*(space|full)/i);
      doesNotMatch(stderr, new RegExp(`bug|${box.root}`));
    }
  }
  await box.run(["cp", "-a", `${disk}/repo`, "copy"]);
  box.git("copy", "fsck", "--strict");
  equal(`${box.git("copy", "rev-parse", "main")}\trefs/heads/main\n`, acknowledged);
});

for (const extension of ["pack", "idx"]) {
  Deno.test(`a truncated .${extension} file is an error, never an empty or a wrong answer`, async () => {
    using box = new Sandbox();
    const { writes, answers } = await project(box);
    box.git("work", "gc", "--quiet", "--prune=now");
    const folder = box.path("work/.git/objects/pack");
    const path = `${folder}/${
      listFolder(folder).find(({ name }) => name.endsWith(extension))!.name
    }`;
    const whole = Deno.readFileSync(path);
    Deno.chmodSync(path, 0o644);
    Deno.truncateSync(path, whole.length >> 2);

    for (const indexed of [true, false]) {
      if (!indexed) { for (const path of indexFiles(box)) Deno.removeSync(path); }
      for (const [index, args] of READS.entries()) {
        const ran = await box.waymark("work", args);
        if (ran.stdout.trim() !== answers[index]) assertClearError(ran, /corrupt|missing/, args);
      }
    }
    const [opening, ...others] = writes;
    for (const args of [...others, ["fsck"]]) {
      assertClearError(
        await box.waymark("work", args),
        /corrupt|missing|objects\/pack|problem/,
        args,
      );
    }

    // Nothing that was run meanwhile has taken the damage for the truth.
    Deno.writeFileSync(path, whole);
    deepEqual(await answersOf(box), answers);

    // A new log may need nothing that is in the pack. If it is acknowledged, it must be kept.
    Deno.truncateSync(path, whole.length >> 2);
    const opened = await box.waymark("work", opening);
    if (opened.code !== 0) assertClearError(opened, /corrupt|missing/, opening);
    Deno.writeFileSync(path, whole);
    equal(JSON.parse(await box.ok("work", ...READS[0])).length, opened.code === 0 ? 2 : 1);
  });
}

Deno.test("a damaged index changes no answer", async () => {
  using box = new Sandbox();
  const { answers } = await project(box);
  const damages = [
    (bytes: Uint8Array) => bytes.subarray(0, bytes.length >> 1),
    (bytes: Uint8Array) => bytes.fill(0x41),
    (bytes: Uint8Array) =>
      bytes.map((byte, index) => index > 4096 && index % 97 === 0 ? ~byte : byte),
  ];
  for (const damage of damages) {
    ok(indexFiles(box).length > 0);
    for (const path of indexFiles(box)) Deno.writeFileSync(path, damage(Deno.readFileSync(path)));
    deepEqual(await answersOf(box), answers);
  }
});

Deno.test("a damaged bookmark replays its events rather than skips them", {
  ignore: Deno.build.os === "windows",
}, async () => {
  using box = new Sandbox();
  box.init("project.git", "--bare");
  const writer = await HubWriter.create(box, "project.git");
  const ref = writer.newRef("task");
  await writer.write(ref, "operator", { type: "task.opened", title: "Work" });
  box.write("project.git/wake.json", JSON.stringify({ rules: [{ ref, run: ["true"] }] }));

  const bookmarks = ["f".repeat(40), "../HEAD", 7].map((value) => JSON.stringify({ [ref]: value }));
  for (const text of ["", "[]", "\0\0\0\0", ...bookmarks]) {
    box.write("project.git/wake.cursor.json", text);
    equal(await box.ok("project.git", "wake"), "1 run, 0 failed", text);
  }
});
