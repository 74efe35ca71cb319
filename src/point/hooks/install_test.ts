import { deepEqual, equal, match, throws } from "node:assert/strict";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { readText, remove } from "../../files.ts";
import { gitHookStatus, installGitHook, uninstallGitHook } from "./install.ts";
import { installPointHook, pointHookStatus, uninstallPointHook } from "./post_commit.ts";

const ours = { name: "post-commit", owner: "test", script: 'echo ours >> "$HOME/ran"' };
const THEIRS = '#!/bin/sh -e\necho "theirs $(basename "$0")" >> "$HOME/ran"\nexit 0\n';

function ranOnCommit(box: Sandbox, cwd = "repo"): string[] {
  remove(box.path("home/ran"));
  box.commit(cwd, "Change");
  return readText(box.path("home/ran"))?.trim().split("\n") ?? [];
}

const SET_UPS = {
  "a shell hook in .git/hooks": () => "repo/.git/hooks",
  "a tracked core.hooksPath": (box) => {
    box.git("repo", "config", "core.hooksPath", ".husky");
    return "repo/.husky";
  },
  "a global core.hooksPath": (box) => {
    box.git("repo", "config", "--global", "core.hooksPath", "~/hooks");
    return "home/hooks";
  },
};

for (const [name, setUp] of Object.entries(SET_UPS)) {
  Deno.test(`beside ${name}, both hooks run, and uninstalling leaves no trace`, () => {
    using box = new Sandbox();
    box.init("repo");
    const folder = setUp(box);
    for (const hook of ["post-commit", "pre-commit"]) box.write(`${folder}/${hook}`, THEIRS, 0o755);
    box.commit("repo", "Start");
    const config = box.read("repo/.git/config");

    for (const _ of [1, 2]) installGitHook(box.open("repo"), ours, { compose: true });
    equal(gitHookStatus(box.open("repo"), ours).state, "installed");
    equal(box.git("repo", "status", "--porcelain"), "");
    const all = ["theirs pre-commit", "ours", "theirs post-commit"];
    deepEqual(ranOnCommit(box), all);
    box.git("repo", "worktree", "add", "--quiet", "../linked");
    deepEqual(ranOnCommit(box, "linked"), all);

    equal(uninstallGitHook(box.open("repo"), ours), true);
    equal(box.read(`${folder}/post-commit`), THEIRS);
    equal(box.read("repo/.git/config"), config);
  });
}

Deno.test("forwarding follows a changed core.hooksPath, and gives way if the clone moves", () => {
  using box = new Sandbox();
  box.init("repo");
  box.git("repo", "config", "core.hooksPath", "old");
  installGitHook(box.open("repo"), ours, { compose: true });
  box.write("repo/new/pre-commit", THEIRS, 0o755);
  box.git("repo", "config", "core.hooksPath", "new");
  Deno.utimeSync(box.path("repo/.git/config"), new Date(), new Date(Date.now() + 5000));
  deepEqual(ranOnCommit(box), ["theirs pre-commit", "ours"]);
  Deno.renameSync(box.path("repo"), box.path("moved"));
  deepEqual(ranOnCommit(box, "moved"), ["theirs pre-commit"]);
});

Deno.test("a hook that reads its input leaves the same input to the other, and may block", async () => {
  using box = new Sandbox();
  box.init("repo");
  const path = box.write("repo/.git/hooks/pre-push", "#!/bin/sh\ncat\n", 0o755);
  const hook = { name: "pre-push", owner: "test", readsInput: true, blocking: true };
  installGitHook(box.open("repo"), { ...hook, script: '! grep -q "$1"' }, { compose: true });
  const input = "a $HOME `b`\nc\n";
  deepEqual(await box.run([path, "z"], { input }), { code: 0, stdout: input, stderr: "" });
  equal((await box.run([path, "z"])).stdout, "");
  equal((await box.run([path, "c"], { input })).code, 1);
});

Deno.test("`hooks install` refuses another hook, and accepts one that calls Waymark", () => {
  using box = new Sandbox();
  box.init("repo");
  box.write("repo/.git/hooks/post-commit", THEIRS, 0o755);
  throws(() => installPointHook(box.open("repo")), (error) => /_post-commit/.test(error.hint));
  equal(box.read("repo/.git/hooks/post-commit"), THEIRS);
  box.write("repo/.git/hooks/post-commit", "#!/bin/sh\npoint _post-commit\n");
  equal(installPointHook(box.open("repo")).state, "composed");
});

Deno.test("the hook starts Waymark only for a pending capture, and its absence stops no commit", () => {
  using box = new Sandbox();
  box.init("repo");
  box.git("repo", "config", "core.hooksPath", ".githooks");
  const { path, line } = installPointHook(box.open("repo"));
  match(path, /repo\/\.githooks\/post-commit$/);
  equal(box.git("repo", "status", "--porcelain"), "");

  const standIn = box.write("waymark", THEIRS, 0o755);
  box.write(path, box.read(path).replace(line.replace(" || true", ""), standIn));
  equal(pointHookStatus(box.open("repo")).state, "outdated");
  deepEqual(ranOnCommit(box), []);
  box.write("repo/.git/point/pending/capture.json", "");
  deepEqual(ranOnCommit(box), ["theirs waymark"]);
  remove(standIn);
  deepEqual(ranOnCommit(box), []);
});

Deno.test("once ours is uninstalled, git no longer ignores a hook of the user's in its place", () => {
  using box = new Sandbox();
  box.init("repo");
  box.git("repo", "config", "core.hooksPath", ".githooks");
  const { path } = installPointHook(box.open("repo"));
  uninstallPointHook(box.open("repo"));
  box.write(path, THEIRS, 0o755);
  equal(box.git("repo", "status", "--porcelain"), "?? .githooks/");
});
