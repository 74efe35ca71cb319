import assert from "node:assert/strict";
import { readText } from "../src/files.ts";
import { TRUST_REF } from "../src/hub/names.ts";
import { HubWriter, keyOf } from "./support/hub.ts";
import { Sandbox, WAYMARK } from "./support/sandbox.ts";
import {
  credentialFor,
  Daemon,
  eventually,
  startServer,
  withCredential,
} from "./support/server.ts";

const OPENED = { type: "task.opened", title: "Work" } as const;

/** A served repository, and rules whose shell scripts start in the sandbox. */
async function project(box: Sandbox) {
  box.init("repos/project", "--bare");
  const writer = await HubWriter.create(box, "repos/project", { claude: ["hub.task"] });
  const rule = (name: string, script: string, more: object = {}) => (
    { name, ref: "refs/hub/task/*", run: ["sh", "-c", script], cwd: box.root, ...more }
  );
  return {
    writer,
    rule,
    /** A rule that adds a line to the file of its name, and then runs `after`. */
    noting: (name: string, after = "", more: object = {}) =>
      rule(name, `echo "$CHR33S_GIT_EVENT $CHR33S_GIT_REF" >> ${name}; ${after}`, more),
    setRules: (...rules: object[]) =>
      box.write("repos/project/wake.json", JSON.stringify({ rules })),
    lines: (name: string) => readText(box.path(name))?.trim().split("\n") ?? [],
    wake: (...args: string[]) => box.waymark("repos", ["wake", ...args, "project"]),
    bookmarks: () => JSON.parse(readText(box.path("repos/project/wake.cursor.json")) ?? "{}"),
    async open(by = "operator") {
      const ref = writer.newRef("task");
      await writer.write(ref, by, OPENED);
      return ref;
    },
  };
}

function isRunning(pid: string): boolean {
  const { stdout } = new Deno.Command("ps", { args: ["-o", "stat=", "-p", pid] }).outputSync();
  return /^\s*[^Z\s]/.test(new TextDecoder().decode(stdout));
}

Deno.test("a pass runs each event once, in order, and a moved bookmark replays", async () => {
  using box = new Sandbox();
  const { writer, noting, setRules, lines, wake, open, bookmarks } = await project(box);
  setRules(noting("all"), noting("closes", "", { on: ["task.closed"] }));
  const ref = await open();
  const first = writer.repo.refs.get(ref);
  const closed = { type: "task.closed", outcome: "completed", pulls: [], sessions: [] } as const;
  const tip = await writer.write(ref, "operator", closed);

  assert.match((await wake("--dry-run")).stdout, /^all on task.opened .*\n.*\n.*\n3 would run\n$/);
  assert.deepEqual([lines("all"), bookmarks()], [[], {}]);
  assert.deepEqual(await wake(), { code: 0, stdout: "3 run, 0 failed\n", stderr: "" });
  assert.deepEqual(lines("all"), [`task.opened ${ref}`, `task.closed ${ref}`]);
  assert.deepEqual(bookmarks(), { [ref]: tip });
  assert.equal((await wake()).stdout, "0 run, 0 failed\n");

  box.write("repos/project/wake.cursor.json", JSON.stringify({ [ref]: first }));
  assert.equal((await wake()).stdout, "2 run, 0 failed\n");
  box.write("repos/project/wake.cursor.json", "{ torn");
  const afterDamage = await wake();
  assert.match(afterDamage.stderr, /wake.cursor.json is not valid JSON/);
  assert.equal(afterDamage.stdout, "3 run, 0 failed\n");
});

Deno.test("a program is told of the event in its environment alone, and gets no key", async () => {
  using box = new Sandbox();
  const { writer, setRules, open } = await project(box);
  setRules(
    { ref: "refs/hub/*", run: ["env"] },
    { ref: "refs/hub/*", run: ["echo", "$CHR33S_GIT_REF;", "`id`"] },
  );
  const ref = await open();
  const env = { WAYMARK_KEY: (await keyOf("operator")).text, SSH_AUTH_SOCK: "/agent" };
  const { stdout } = await box.waymark("repos", ["wake", "project"], { env });
  assert.ok(stdout.includes("$CHR33S_GIT_REF; `id`\n"));
  assert.deepEqual(stdout.match(/^(CHR33S|WAYMARK|SSH)_.*/gm)!.sort(), [
    `CHR33S_GIT_COMMIT=${writer.repo.refs.get(ref)}`,
    "CHR33S_GIT_EVENT=task.opened",
    `CHR33S_GIT_REF=${ref}`,
    "CHR33S_GIT_REPO=project",
  ]);
});

Deno.test("a failed run is replayed, and neither blocks nor repeats another rule", async () => {
  using box = new Sandbox();
  const { noting, setRules, lines, wake, open, bookmarks } = await project(box);
  setRules(noting("flaky", "echo not yet >&2; test -e mended"), noting("steady"));
  const ref = await open();
  const failed = await wake();
  assert.equal(failed.code, 1);
  assert.equal(failed.stdout, "not yet\n2 run, 1 failed\n");
  assert.deepEqual(bookmarks(), {});

  const status = JSON.parse((await wake("status", "--json")).stdout);
  assert.deepEqual(status.rules.map(({ due }) => due), [1, 0]);
  assert.partialDeepStrictEqual(status.failing, [{
    rule: "flaky",
    exitCode: 1,
    output: "not yet\n",
  }]);

  box.write("mended", "");
  assert.equal((await wake()).code, 0);
  assert.deepEqual([lines("flaky").length, lines("steady").length], [2, 1]);
  assert.deepEqual(Object.keys(bookmarks()), [ref]);
  assert.deepEqual(JSON.parse((await wake("status", "--json")).stdout).failing, []);
});

Deno.test("a script that was saved with CRLF fails with that cause", async () => {
  using box = new Sandbox();
  const { rule, setRules, wake, open } = await project(box);
  setRules(rule("agent", "", { run: [box.write("agent", "#!/bin/sh\r\ntrue\r\n", 0o755)] }));
  await open();
  assert.match((await wake()).stderr, /agent failed .*check its #! line, and for CRLF/);
});

Deno.test("only accepted events wake, and one that waited wakes when its grant arrives", async () => {
  using box = new Sandbox();
  const { writer, noting, setRules, lines, wake, open } = await project(box);
  setRules(noting("woken"), noting("typo", "", { ref: "refs/hub/pr/*", on: ["pr.open"] }));
  await open("stranger");
  await writer.write(writer.newRef("task"), "operator", OPENED, { edit: { type: "task.novel" } });
  const before = writer.trustHead;
  const granted = await writer.grant("codex", ["hub.task"]);
  const early = await open("codex");
  writer.point(TRUST_REF, before);

  const { stderr, code } = await wake();
  assert.deepEqual([code, lines("woken")], [0, []]);
  assert.match(stderr, /wakes nothing: .* is not a member/);
  assert.match(stderr, /wakes nothing: its event type is unknown/);
  assert.match(stderr, /rule typo waits for pr.open, which never happens/);
  assert.match(stderr, /rule typo watches refs\/hub\/pr\/\*, which matches no ref/);

  writer.point(TRUST_REF, granted);
  await wake();
  await wake();
  assert.deepEqual(lines("woken"), [`task.opened ${early}`]);
});

Deno.test("a program that runs over is ended with its children, and its output is bounded", async () => {
  using box = new Sandbox();
  const { rule, setRules, lines, wake, open } = await project(box);
  const stubborn = "trap '' TERM; sleep 300 & echo $! > child; yes | head -c 1000000; wait";
  setRules(rule("slow", stubborn, { timeout: 2 }));
  await open();
  assert.match((await wake()).stderr, /slow timed-out \(ran over 2s\)/);
  await eventually("the child to end", () => !isRunning(lines("child")[0]));
  const [{ output }] = JSON.parse((await wake("status", "--json")).stdout).runs;
  assert.equal(output, `[934464 earlier bytes not kept]\n${"y\n".repeat(32_768)}`);
});

Deno.test("passes never overlap: those asked for meanwhile become one more", async () => {
  using box = new Sandbox();
  const { noting, setRules, lines, wake, open } = await project(box);
  setRules(noting("woken", "until test -e go; do sleep 0.05; done"));
  const refs = [await open()];
  const first = wake();
  await eventually("the first run", () => lines("woken").length > 0);
  refs.push(await open());
  const others = await Promise.all([wake(), wake()]);
  box.write("go", "");
  for (const { stderr } of others) assert.match(stderr, /another wake is running/);
  assert.equal((await first).stdout, "2 run, 0 failed\n");
  assert.deepEqual(lines("woken"), refs.map((ref) => `task.opened ${ref}`));
});

Deno.test("a server wakes at start, for pushes, for local writes and for lapsed leases", async () => {
  using box = new Sandbox();
  const { writer, noting, setRules, lines, open } = await project(box);
  const stuck = noting("stuck", "echo $$ >> pids; exec sleep 300", { concurrency: 2 });
  setRules(stuck, noting("woken"));
  const woken = (line: string) => eventually(line, () => lines("woken").includes(line));
  const earlier = await open();
  await using server = await startServer(box, { root: "repos", flags: ["--wake"] });
  await woken(`task.opened ${earlier}`);

  box.git(".", "clone", "--quiet", "--mirror", "repos/project", "elsewhere");
  const away = await HubWriter.open(box, "elsewhere");
  const pushed = away.newRef("task");
  await away.write(pushed, "claude", OPENED);
  const token = await credentialFor(writer.hub, await keyOf("claude"));
  box.git("elsewhere", "push", withCredential(`${server.url}/project`, token), pushed);
  await woken(`task.opened ${pushed}`);

  writer.now = new Date();
  const expiresAt = writer.after(1).toISOString();
  await writer.write(pushed, "claude", { type: "task.claimed", expiresAt });
  await woken(`task.expired ${pushed}`);
  // A program that has written its line may not have exited yet, and a stop would interrupt it.
  await server.says(/woken succeeded on task.expired/);
  await eventually("two at once", () => lines("pids").length === 2);

  assert.equal(await server.stop(), 0);
  assert.equal(lines("woken").length, 4);
  assert.deepEqual(lines("pids").map(isRunning), [false, false]);
  const { stdout } = await box.waymark("repos", ["wake", "project", "--dry-run", "--json"]);
  assert.deepEqual(JSON.parse(stdout).map(({ rule }) => rule), Array(4).fill("stuck"));
});

Deno.test("a server retries by itself, and reads its rules again on SIGHUP alone", async () => {
  using box = new Sandbox();
  const { noting, setRules, lines, open } = await project(box);
  setRules(noting("old", "test -e tried || ! touch tried"));
  await using server = await startServer(box, { root: "repos", flags: ["--wake"] });
  setRules(noting("unasked"));
  await open();
  await server.says(/old failed \(exit 1\)[^]*old succeeded/);

  box.write("repos/project/wake.json", '{"rules": [\n{"ref": "refs/hub/*", "run": ["gone"]}]}');
  server.signal("SIGHUP");
  await server.says(/wake.json:2:30: rules\[0\].run names "gone".*last good rules stay in force/);
  await open();
  await server.says(/old succeeded[^]*old succeeded/);

  setRules(
    { ref: "refs/hub/*", run: ["touch", box.path("new")] },
    noting("typo", "", { on: ["x"] }),
  );
  server.signal("SIGHUP");
  await server.says(/rule typo waits for x, which never happens/);
  await server.says(/(rule\(s\) in force[^]*){3}/);
  await open();
  await server.says(/touch#1 succeeded/);
  assert.deepEqual(lines("unasked"), []);
});

Deno.test("a server that no longer has a repository's rules leaves it to another wake", async () => {
  using box = new Sandbox();
  const { noting, setRules, lines, open, wake } = await project(box);
  setRules(noting("served"));
  await open();
  await using server = await startServer(box, { root: "repos", flags: ["--wake"] });
  await server.says(/served succeeded/);
  Deno.removeSync(box.path("repos/project/wake.json"));
  server.signal("SIGHUP");
  await server.says(/0 rule\(s\) in force/);
  await eventually("the lock", () => {
    using lock = Deno.openSync(box.path("repos/project/waymark/wake/lock"));
    return lock.tryLockSync(true);
  });

  setRules(noting("local"));
  const ref = await open();
  await wake();
  assert.deepEqual([lines("served").length, lines("local")], [1, [`task.opened ${ref}`]]);
});

Deno.test("after kill -9, what was running is woken again", async () => {
  using box = new Sandbox();
  const { noting, setRules, lines, wake, open } = await project(box);
  setRules(noting("woken", "until test -e go; do sleep 0.05; done"));
  const ref = await open();
  await using server = await startServer(box, { root: "repos", flags: ["--wake"] });
  const runs = async () => JSON.parse((await wake("status", "--json")).stdout).runs;
  await eventually("the run", async () => lines("woken").length > 0 && (await runs()).length > 0);
  await server.stop("SIGKILL");
  box.write("go", "");

  assert.equal((await wake()).stdout, "1 run, 0 failed\n");
  assert.deepEqual(lines("woken"), Array(2).fill(`task.opened ${ref}`));
  assert.deepEqual((await runs()).map(({ status }) => status), ["succeeded", "interrupted"]);
});

Deno.test("kill -9 leaves no program running, and none runs beside the one that replaces it", async () => {
  using box = new Sandbox();
  const { rule, setRules, lines, wake, open } = await project(box);
  const stubborn = "trap '' TERM; sleep 300 & echo $! > child; wait";
  const look = "ps -o stat= -p $(cat child) | grep -v Z > beside; true";
  setRules(rule("agent", `if test -e child; then ${look}; else ${stubborn}; fi`));
  await open();
  await using server = await startServer(box, { root: "repos", flags: ["--wake"] });
  const reaper = ["pgrep", "-P", `${server.pid}`, "-f", "_reap"];
  await eventually("the reaper", async () => (await box.run(reaper)).code === 0);
  const runs = async () => JSON.parse((await wake("status", "--json")).stdout).runs;
  await eventually("the run", async () => lines("child").length > 0 && (await runs()).length > 0);
  await server.stop("SIGKILL");

  assert.equal((await wake()).stdout, "1 run, 0 failed\n");
  assert.equal(box.read("beside"), "");
});

Deno.test("without --wake a server starts nothing", async () => {
  using box = new Sandbox();
  const { noting, setRules, lines, wake, open } = await project(box);
  setRules(noting("woken"));
  await open();
  await using _server = await startServer(box, { root: "repos" });
  assert.equal((await wake()).stdout, "1 run, 0 failed\n");
  assert.equal(lines("woken").length, 1);
});

Deno.test("wake --watch in a clone wakes for what its remote gains", async () => {
  using box = new Sandbox();
  const { noting, lines, open } = await project(box);
  box.git(".", "clone", "--quiet", "--shared", "repos/project", "clone");
  await box.ok("clone", "hub", "enable", "--yes");
  box.write("clone/.git/wake.json", JSON.stringify({ rules: [noting("woken")] }));
  const argv = [...WAYMARK, "wake", "--watch", "--interval", "0.2"];
  await using watcher = new Daemon(box, argv, { cwd: "clone" });
  await watcher.says(/1 rule\(s\) in force/);
  const ref = await open();
  await watcher.says(/wake clone: woken succeeded/);
  assert.equal(await watcher.stop(), 0);
  assert.deepEqual(lines("woken"), [`task.opened ${ref}`]);
});

Deno.test("a broken log, or state that cannot be saved, is an error that costs no event", async () => {
  using box = new Sandbox();
  const { writer, noting, setRules, lines, wake, open } = await project(box);
  setRules(noting("woken", "mkdir -p repos/project/wake.cursor.json"));
  const broken = writer.newRef("task");
  box.write(`repos/project/${broken}`, `${"1".repeat(40)}\n`);
  const ref = await open();
  const troubled = await wake();
  assert.equal(troubled.code, 1);
  assert.match(troubled.stderr, new RegExp(`${broken} could not be read`));
  assert.match(troubled.stderr, /wake\.cursor\.json/);

  Deno.removeSync(box.path("repos/project/wake.cursor.json"));
  Deno.removeSync(box.path("repos/project", broken));
  setRules(noting("woken"));
  assert.equal((await wake()).code, 0);
  assert.deepEqual(lines("woken"), Array(2).fill(`task.opened ${ref}`));
});

Deno.test("a reload leaves a running program alone, and a queued event can still be voided", async () => {
  using box = new Sandbox();
  const { writer, noting, setRules, lines, open, bookmarks } = await project(box);
  const slow = noting("slow", "until test -e go; do sleep 0.05; done");
  setRules(slow);
  const [first, voided] = [await open(), await open("claude")];
  await using server = await startServer(box, { root: "repos", flags: ["--wake"] });
  await eventually("the first run", () => lines("slow").length > 0);

  setRules(slow, noting("added"));
  server.signal("SIGHUP");
  await eventually("the new rule to catch up", () => lines("added").length === 2);
  await writer.revoke("claude", "compromised");
  await server.says(new RegExp(`${voided}: .* wakes nothing: .* is revoked`));
  box.write("go", "");
  await eventually("the bookmark", () => first in bookmarks());
  assert.equal(await server.stop(), 0);
  assert.deepEqual(lines("slow"), [`task.opened ${first}`]);
});
