import { deepEqual, equal, match, ok, throws } from "node:assert/strict";
import { COMMANDS, GROUPS } from "../src/cli/commands.ts";
import { command } from "../src/cli/command.ts";
import { choice, duration, list, required, text, toggle, withLetter } from "../src/cli/flags.ts";
import { parseCall } from "../src/cli/parse.ts";
import { bold, escapeControls, escapeJson, render } from "../src/cli/style.ts";
import { RUNTIME_FLAGS } from "../src/program.ts";
import { HubWriter } from "./support/hub.ts";
import { Sandbox, WAYMARK } from "./support/sandbox.ts";
import { Daemon } from "./support/server.ts";
import { onPath, ROOT } from "./support/tools.ts";

Deno.test("every command has an example of itself, and every group a description", async () => {
  const loaded = await Promise.all(
    COMMANDS.map(async ({ name, load }) => ({ name, command: (await load()).default })),
  );
  for (const { name, command } of loaded) {
    const spellings = loaded.filter((other) => other.command === command);
    ok(spellings.some(({ name }) => command.example.includes(name)), `${name}: ${command.example}`);
    const group = name.split(" ").slice(0, -1).join(" ");
    ok(group in GROUPS || COMMANDS.some((other) => other.name === group), group);
  }
  equal(new Set(COMMANDS.map(({ name }) => name)).size, COMMANDS.length);
});

Deno.test("flags and arguments mix freely, and mistakes are usage errors", () => {
  const sample = command({
    args: "[REPO] TASK",
    flags: {
      sessionId: required(text("ID", "")),
      ttl: duration(""),
      role: list(choice(["user", "system"], "")),
      noPush: withLetter("n", toggle("")),
    },
    example: "",
    run() {},
  });
  const parse = (line: string) => parseCall(COMMANDS[0], sample, line.split(" "));

  deepEqual(parse("a --session-id - --ttl=15m --role user,System -n -- --b"), {
    args: ["a", "--b"],
    flags: { sessionId: "-", ttl: 900, role: ["user", "system"], noPush: true },
  });
  for (const value of ["", "-x", "--force", "two\nlines"]) {
    equal(parse(`a --session-id=${value}`).flags.sessionId, value);
    equal(parse(`a --session-id ${value}`).flags.sessionId, value);
  }
  const mistakes = {
    "a --session-id --no-push": /--session-id needs a value/,
    "a --session-id 1 --session-id 2": /given twice/,
    "a --session-id 1 --no-push=no": /takes no value/,
    "a": /needs --session-id/,
    "--session-id 1": /needs TASK/,
    "--session-id 1 a b c": /does not take "c"/,
    "--session-id 1 a --ttl soon": /--ttl: "soon" is not a duration/,
    "--session-id 1 a --role=": /--role: it is empty/,
    "--session-id 1 a --rol user": /did you mean --role/,
  };
  for (const [line, message] of Object.entries(mistakes)) {
    throws(() => parse(line), { kind: "usage", message });
  }
});

Deno.test("text cannot control the terminal, while Waymark's own styles do", () => {
  const title = "a\x1b[2J\r\x9b\u202eb";
  equal(render(bold(title), true), "\x1b[1ma\\u001b[2J\\u000d\\u009b\\u202eb\x1b[0m");
  equal(render(bold("plain"), false), "plain");

  const json = JSON.stringify(String.fromCharCode(...Array(0x2100).keys()));
  equal(escapeJson(json), escapeControls(json));
  equal(JSON.parse(escapeJson(json)), JSON.parse(json));
});

Deno.test("a mistyped command gets a suggestion on stderr, and exit 2", async () => {
  using box = new Sandbox();
  deepEqual(await box.waymark(".", ["permisions"]), {
    code: 2,
    stdout: "",
    stderr:
      'error: waymark has no command "permisions"\nhint: did you mean `waymark permissions`?\n',
  });
});

Deno.test("a closed pipe ends quietly", async () => {
  using box = new Sandbox();
  const child = box.command([...WAYMARK, "--help"]).spawn();
  await child.stdout.cancel();
  deepEqual([await child.stderr.text(), (await child.status).code], ["", 0]);
});

Deno.test("bash completes commands and flags", async () => {
  using box = new Sandbox();
  const script = await box.ok(".", "completion", "bash");
  const ask = `program=("$@"); waymark() { "\${program[@]}" "$@"; }; ${script}
    COMP_WORDS=(waymark perm) COMP_CWORD=1; _waymark waymark perm; echo "\${COMPREPLY[@]}"
    COMP_WORDS=(waymark permissions --j) COMP_CWORD=2; _waymark waymark --j; echo "\${COMPREPLY[@]}"`;
  equal((await box.run(["bash", "-c", ask, "bash", ...WAYMARK])).stdout, "permissions\n--json\n");
});

Deno.test("fish completes a flag's values", { ignore: !onPath("fish") }, async () => {
  using box = new Sandbox();
  const script = await box.ok(".", "completion", "fish");
  const ask = `set program $argv; function waymark; $program $argv; end; ${script}
    complete -C 'waymark session open --role ' | string match --regex '^(?:user|system)$'`;
  equal((await box.run(["fish", "-c", ask, "--", ...WAYMARK])).stdout, "system\nuser\n");
});

Deno.test("`deno task waymark` has the same ceiling as the built program", () => {
  const { tasks } = JSON.parse(Deno.readTextFileSync(`${ROOT}/deno.json`));
  equal(/--quiet (.*) main.ts/.exec(tasks.waymark)![1], RUNTIME_FLAGS.join(" "));
  match(tasks.waymark, /-C "\$INIT_CWD"$/);
});

Deno.test("an address that was set for another Deno program is not listened on", async () => {
  using box = new Sandbox();
  box.env.DENO_SERVE_ADDRESS = "tcp:127.0.0.2:0";
  await using web = new Daemon(box, [...WAYMARK, "web", "--port", "0"], { cwd: box.init("clone") });
  const [url] = await web.says(/http:\S+\/$/m);
  const response = await fetch(url);
  await response.body?.cancel();
  equal(response.status, 200);
});

Deno.test(
  "a path that the runtime closes is explained",
  { ignore: Deno.build.os !== "linux" },
  async () => {
    using box = new Sandbox();
    const { code, stderr } = await box.waymark(box.init("clone"), [
      "point",
      "save",
      "--session",
      "/dev/stdin",
    ]);
    equal(code, 1);
    match(stderr, /is closed to Waymark.*\nhint: use a path elsewhere/);
  },
);

Deno.test("printed JSON holds no control character, and keeps its value", async () => {
  using box = new Sandbox();
  const path = box.init("work");
  const writer = await HubWriter.create(box, path, {});
  for (const title of ["only ASCII \x7f", "beyond it \x9b\u202e"]) {
    await writer.write(writer.newRef("task"), "operator", { type: "task.opened", title });
    const { stdout } = await box.waymark(path, ["task", "list"]);
    equal(stdout, escapeControls(stdout));
    equal(JSON.parse(stdout).at(-1).title, title);
  }
});

Deno.test("a repository's name with too few arguments after it is not taken for one of them", async () => {
  using box = new Sandbox();
  box.init("project", "--bare");
  for (const words of ["task show", "webhook add --secret x", "remote add mirror"]) {
    const [group, name, ...rest] = words.split(" ");
    const { code, stderr } = await box.waymark(".", [group, name, "project", ...rest]);
    equal(code, 2);
    match(stderr, /^error: an argument is missing after the repository project\n/);
  }
});

Deno.test("a day that the calendar lacks is no time", async () => {
  const entry = COMMANDS.find(({ name }) => name === "hub revoke")!;
  const { default: revoke } = await entry.load();
  const since = (time: string) => parseCall(entry, revoke, ["--subject=a", `--since=${time}`]);
  deepEqual(since("2028-02-29T09:30").flags.since, new Date("2028-02-29T09:30Z"));
  for (const time of ["2026-02-30", "2026-04-31T00:00:00Z"]) {
    throws(() => since(time), /not a time/);
  }
});
