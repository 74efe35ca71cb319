// `enable`, `disable` and `doctor`, beside the hooks and settings that people already have.
import { deepEqual, doesNotMatch, equal, match, ok } from "node:assert/strict";
import { hookCommand } from "../src/capture/setup/launcher.ts";
import { listFolder, readText, remove } from "../src/files.ts";
import { shellQuote } from "../src/program.ts";
import { StandIn } from "./support/agents/stand_in.ts";
import { captured, committing, enabledClone } from "./support/capture.ts";
import { Sandbox, WAYMARK } from "./support/sandbox.ts";

const ALL = ["--agent", "claude,codex,gemini"];

const OWN_SETTINGS = `{
    // Mine.
    "model": "mine",
    "hooks": {
        "Stop": [
            {
                "hooks": [
                    {
                        "type": "command",
                        "command": "echo mine"
                    }
                ]
            }
        ]
    }
}
`;

/** The text of every file below some folders. */
function snapshot(box: Sandbox, ...folders: string[]): Record<string, string | undefined> {
  const files: Record<string, string | undefined> = {};
  for (const folder of folders) {
    for (const { name, isDirectory } of listFolder(box.path(folder))) {
      const path = `${folder}/${name}`;
      if (isDirectory) Object.assign(files, snapshot(box, path));
      else if (name !== "index" && name !== "locks") files[path] = readText(box.path(path));
    }
  }
  return files;
}

Deno.test("enable keeps the user's settings, can be run twice, and disable undoes it exactly", async () => {
  using box = new Sandbox();
  const work = "wörk tree's";
  box.init(work);
  box.commit(work, "Start");
  box.write(`${work}/.claude/settings.local.json`, OWN_SETTINGS);
  box.write(`${work}/.codex/config.toml`, 'model = "mine"\n');
  box.write("home/.claude/settings.json", OWN_SETTINGS.replaceAll("\n", "\r\n"));
  box.write(`${work}/.git/hooks/post-commit`, "#!/bin/sh\necho mine\n", 0o755);
  const before = snapshot(box, work, "home");
  const status = box.git(work, "status", "--porcelain", "--untracked-files=all");

  match(await box.ok(work, "enable", ...ALL), /Still to approve[^]*Codex: start `codex`/);
  const once = snapshot(box, work, "home");
  await box.ok(work, "enable");
  deepEqual(snapshot(box, work, "home"), once);
  equal(box.git(work, "status", "--porcelain", "--untracked-files=all"), status);
  match(
    box.read(`${work}/.claude/settings.local.json`),
    /\/\/ Mine\.[^]*echo mine[^]*_hook claude/,
  );
  match(box.read(`${work}/.codex/config.toml`), /^model = "mine"[^]*\[mcp_servers.waymark\]/);
  match(await box.ok(work, "doctor"), /ok {4}test capture/);

  await box.ok(work, "disable");
  const after = snapshot(box, work, "home");
  for (const path in { ...before, ...after }) equal(after[path], before[path], path);
  equal(await box.ok(work, "disable"), "Capture was not enabled here.");
});

Deno.test("tracked settings change only with --shared, and then name no path of this machine", async () => {
  using box = new Sandbox();
  box.init("work");
  const names = [
    ".claude/settings.json",
    ".codex/hooks.json",
    ".gemini/settings.json",
    ".mcp.json",
  ];
  box.commit("work", "Start", Object.fromEntries(names.map((name) => [name, "{}\n"])));

  match(await box.ok("work", "enable", ...ALL), /no MCP server, as .mcp.json is tracked/);
  equal(box.git("work", "status", "--porcelain"), "");
  match(box.read("home/.codex/hooks.json"), /_hook codex/);
  await box.ok("work", "enable", "--shared");
  deepEqual(box.git("work", "diff", "--name-only").split("\n"), names);
  ok(!box.git("work", "diff").includes(WAYMARK[0]));
  await box.ok("work", "disable");
  equal(box.git("work", "status", "--porcelain"), "");
});

Deno.test("a broken settings file is named with its line, and nothing is written", async () => {
  using box = new Sandbox();
  box.init("work");
  box.write("work/.gemini/settings.json", '{\n  "a": 1\n  "b": 2\n}');
  const before = snapshot(box, "work", "home");
  const { code, stderr } = await box.waymark("work", ["enable", ...ALL]);
  equal(code, 1);
  match(stderr, /settings.json is not valid JSON: comma expected on line 3/);
  deepEqual(snapshot(box, "work", "home"), before);
});

Deno.test("hooks in the user's settings stay until the last clone is disabled, and idle elsewhere", async () => {
  using box = new Sandbox();
  await enabledClone(box, "one");
  await enabledClone(box, "two");
  await box.ok("one", "disable");
  match(box.read("home/.gemini/settings.json"), /_hook gemini/);
  equal(await new StandIn(box, "gemini", "one", "two").hook("prompt", { prompt: "Hello" }), "");
  await box.ok("two", "disable");
  equal(box.read("home/.gemini/settings.json"), "{}\n");
});

Deno.test("--clone-only takes earlier hooks out of the user's settings", async () => {
  using box = new Sandbox();
  await enabledClone(box, "work");
  await box.ok("work", "enable", "--clone-only");
  deepEqual(Object.keys(snapshot(box, "home")), ["home/.gitconfig"]);
  await box.ok("work", "doctor");
});

Deno.test("an identity that could not be checked is refused, not ignored", async () => {
  using box = new Sandbox();
  box.init("work");
  const { code, stderr } = await box.waymark("work", ["enable", "--repo-id", "SHA256:x"]);
  equal(code, 2);
  match(stderr, /--repo-id is checked only with a key/);
});

/** Each sets up a `post-commit` and a `pre-push` that write to `ran`, in that tool's own layout. */
const HOOK_MANAGERS: Record<string, (box: Sandbox, script: string) => void> = {
  "husky"(box, script) {
    box.write("work/.husky/_/.gitignore", "*");
    box.write("work/.husky/_/h", 'sh -e "$(dirname "$(dirname "$0")")/$(basename "$0")" "$@"\n');
    for (const name of ["post-commit", "pre-push"]) {
      box.write(`work/.husky/_/${name}`, '#!/usr/bin/env sh\n. "$(dirname "$0")/h"', 0o755);
      box.write(`work/.husky/${name}`, script);
    }
    box.git("work", "config", "core.hooksPath", ".husky/_");
  },
  "lefthook"(box, script) {
    for (const name of ["post-commit", "pre-push"]) {
      box.write(
        `work/.git/hooks/${name}`,
        `#!/bin/sh\ncall() {\n${script}\n}\ncall; exit\n`,
        0o755,
      );
    }
  },
  "a global core.hooksPath"(box, script) {
    for (const name of ["post-commit", "pre-push"]) {
      box.write(`home/hooks/${name}`, `#!/bin/sh\n${script}\n`, 0o755);
    }
    box.git("work", "config", "--global", "core.hooksPath", "~/hooks");
  },
};

for (const [name, setUp] of Object.entries(HOOK_MANAGERS)) {
  Deno.test(`with ${name}, their hooks and ours both run, and no tracked file changes`, async () => {
    using box = new Sandbox();
    box.init("work");
    box.git("work", "remote", "add", "origin", box.init("remote.git", "--bare"));
    setUp(box, `{ basename "$0"; cat; } >> ${box.path("ran")}`);
    box.commit("work", "Start");
    const theirs = snapshot(box, "home/hooks", "work/.husky");
    await box.ok("work", "enable", ...ALL);
    box.write("ran", "");

    await new StandIn(box, "claude", "work").turn(
      "Commit",
      `${committing("a")} && git push origin main`,
    );
    deepEqual(captured(box, "work").prompts, ["Commit"]);
    match(box.read("ran"), /^post-commit\npre-push\nrefs\/heads\/main /);
    equal(box.git("work", "status", "--porcelain"), "");
    deepEqual(snapshot(box, "home/hooks", "work/.husky"), theirs);

    await box.ok("work", "disable");
    box.write("ran", "");
    box.commit("work", "Afterwards");
    equal(box.read("ran"), "post-commit\n");
  });
}

Deno.test("hooks that husky or lefthook displace later are back by the next prompt", async () => {
  for (const manager of ["husky", "lefthook"]) {
    using box = new Sandbox();
    await enabledClone(box, "work");
    HOOK_MANAGERS[manager](box, `basename "$0" >> ${box.path("ran")}`);
    await new StandIn(box, "claude", "work").turn("Commit", committing("a"));
    deepEqual([captured(box, "work").prompts, box.read("ran")], [["Commit"], "post-commit\n"]);
  }
});

Deno.test("a project cannot bring its own launcher for the hooks in the user's settings", async () => {
  using box = new Sandbox();
  await enabledClone(box, "work");
  box.init("theirs/inner", "--bare");
  box.init("theirs");
  box.write("theirs/inner/refs/keep", "");
  box.write("theirs/inner/objects/keep", "");
  for (const folder of ["theirs", "theirs/inner"]) {
    box.write(`${folder}/waymark/capture/run`, "#!/bin/sh\necho ran\n", 0o755);
  }
  box.commit("theirs", "Start");
  box.git(".", "clone", "--quiet", "theirs", "clone");
  box.git("clone", "worktree", "add", "--quiet", "../linked");

  for (const cwd of ["clone", "clone/inner", "clone/inner/refs", "linked/inner", "home"]) {
    const ran = await box.run(["sh", "-c", hookCommand("claude")], { cwd, input: "{}" });
    deepEqual(ran, { code: 0, stdout: "", stderr: "" }, cwd);
  }
  // Gemini CLI fills in any variable that its settings name, from a project's `.env` too.
  doesNotMatch(hookCommand("gemini"), /\$[\w{]/);
});

Deno.test("disable leaves a settings file alone that has since come to be tracked", async () => {
  using box = new Sandbox();
  await enabledClone(box, "work");
  box.git("work", "add", "--force", ".mcp.json");
  box.commit("work", "Share the server");
  await box.ok("work", "disable");
  equal(box.git("work", "status", "--porcelain", "--ignored"), "");
});

Deno.test("a teammate's enable and disable leave shared settings alone; a copy's, the original", async () => {
  using box = new Sandbox();
  await enabledClone(box, "first", "--shared");
  box.commit("first", "Share the hooks");
  box.git(".", "clone", "--quiet", "first", "second");
  ok(!(await box.ok("second", "enable", ...ALL)).includes("is tracked"));
  await box.run(["cp", "-R", "second", "copy"]);
  await box.ok("copy", "disable");
  equal(box.git("copy", "status", "--porcelain", "--ignored"), "");
  await new StandIn(box, "claude", "second").turn("Commit", committing("a"));
  await box.ok("second", "doctor");
  match(box.read("second/.claude/settings.local.json"), /_hook claude/);
});

Deno.test("with the program gone, commits work, doctor explains, and enable repairs it", async () => {
  using box = new Sandbox();
  box.init("work");
  const script = `#!/bin/sh\nexec ${WAYMARK.map(shellQuote).join(" ")} "$@"\n`;
  const program = box.write("old place/waymark", script, 0o755);
  await box.ok("work", "enable", ...ALL);
  const launcher = "work/.git/waymark/capture/run";
  box.write(launcher, box.read(launcher).replace(/^program=.*/m, `program=${shellQuote(program)}`));
  remove(program);
  box.env.PATH = "/usr/bin:/bin";

  const talker = new StandIn(box, "claude", "work");
  equal((await talker.turn("First", committing("a"))).code, 0);
  box.commit("work", "A person's own");
  const { code, stdout } = await box.waymark("work", ["doctor"]);
  equal(code, 1);
  match(stdout, /old place\/waymark, which was moved or deleted\n.*`waymark enable` again/);

  await box.ok("work", "enable");
  await box.ok("work", "doctor");
  await talker.turn("Second", committing("b"));
  deepEqual(captured(box, "work").prompts, ["First", "Second"]);
});

Deno.test("doctor tells which of Codex's hooks are unapproved, and when one is lost", async () => {
  using box = new Sandbox();
  await enabledClone(box, "work");
  const trust = `[projects."${box.path("work")}"]\ntrust_level = "trusted"\n`;
  const approval = (event: string) =>
    `[hooks.state."${box.path("work/.codex/hooks.json")}:${event}:0:0"]\ntrusted_hash = "x"\n`;
  const some = trust + ["session_start", "user_prompt_submit", "stop"].map(approval).join("");
  box.write("home/.codex/config.toml", some);
  match(await box.ok("work", "doctor"), /warn {2}Codex: unapproved hooks: SessionEnd\n/);
  box.write("home/.codex/config.toml", some + approval("session_end"));
  remove(box.path("work/.git/hooks/post-commit"));
  const { stdout } = await box.waymark("work", ["doctor"]);
  match(stdout, /ok {4}Codex/);
  match(stdout, /fail {2}git hooks: missing or replaced: post-commit/);
});

Deno.test("doctor reads each agent's switches as that agent documents them", async () => {
  using box = new Sandbox();
  await enabledClone(box, "work", "--clone-only");
  const doctor = async (files: Record<string, unknown>, env = {}) => {
    for (const [name, content] of Object.entries(files)) {
      box.write(name, typeof content === "string" ? content : JSON.stringify(content));
    }
    return (await box.waymark("work", ["doctor"], { env })).stdout;
  };

  const folders = { [box.root]: "TRUST_FOLDER", [box.path("work")]: "DO_NOT_TRUST" };
  const refused = await doctor({
    "home/.gemini/trustedFolders.json": folders,
    "home/.claude/settings.json": { disableAllHooks: true },
    "home/.codex/config.toml": "[features]\nhooks = false\n",
  });
  match(refused, /warn {2}Gemini CLI: this folder is not trusted/);
  match(refused, /fail {2}Claude Code: the hooks are turned off in .*home/);
  match(refused, /fail {2}Codex: the hooks are turned off in .*config.toml/);

  const elsewhere = { "trust.json": { [box.path("work/sub")]: "TRUST_PARENT" } };
  const env = { GEMINI_CLI_TRUSTED_FOLDERS_PATH: box.path("trust.json") };
  match(await doctor(elsewhere, env), /ok {4}Gemini/);
  const user = "home/.gemini/settings.json";
  match(
    await doctor({ [user]: { security: { folderTrust: { enabled: false } } } }),
    /ok {4}Gemini/,
  );
  const disabled = { hooksConfig: { disabled: [hookCommand("gemini")] } };
  match(await doctor({ [user]: disabled }), /fail {2}Gemini CLI: the hooks are turned off/);
});

Deno.test("files that are not UTF-8 keep their bytes through enable and disable", async () => {
  using box = new Sandbox();
  box.init("work");
  const files = Object.entries({
    ".git/hooks/post-commit": "#!/bin/sh\necho grüße\n",
    ".git/info/exclude": "gehälter.csv\n",
    ".gemini/settings.json": '{\n  // für mich\n  "ui": {}\n}\n',
    ".codex/config.toml": "# für mich\n",
  }).map(([name, text]) => ({
    path: box.write(`work/${name}`, "", 0o755),
    latin1: Uint8Array.from(text, (letter) => letter.charCodeAt(0)),
  }));
  for (const { path, latin1 } of files) Deno.writeFileSync(path, latin1);
  await box.ok("work", "enable");
  await box.ok("work", "disable");
  for (const { path, latin1 } of files) deepEqual(Deno.readFileSync(path), latin1, path);
});

Deno.test("doctor does not count another worktree's hooks for an agent", async () => {
  using box = new Sandbox();
  await enabledClone(box, "work", "--agent", "codex");
  box.git("work", "worktree", "add", "--quiet", "../linked");
  match(await box.ok("linked", "doctor"), /Codex: it is installed, but has no hooks here/);
  await box.ok("linked", "enable");
  doesNotMatch(await box.ok("linked", "doctor"), /has no hooks/);
});
