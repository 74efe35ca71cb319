import { equal, rejects, throws } from "node:assert/strict";
import { writeTestKey } from "../../tests/support/keys.ts";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { openWorkspace, type WorkspaceOptions } from "./workspace.ts";

Deno.test("a repository is found under the root, or as the current clone or its remote", () => {
  using box = new Sandbox();
  const [served, suffixed] = [
    box.init("repos/project", "--bare"),
    box.init("repos/other.git", "--bare"),
  ];
  const clone = `${box.init("work")}/.git`;
  box.git("work", "remote", "add", "origin", "http://127.0.0.1:1/project.git");
  box.write("work/project/file", "A folder that is no repository\n");

  function found(cwd: string, options: WorkspaceOptions): string {
    using workspace = openWorkspace(box.context(cwd), options);
    return workspace.repo.gitDir;
  }
  equal(found("repos", { repo: "project" }), served);
  equal(found("repos", { repo: "project.git" }), served);
  equal(found("work", { repo: "project", root: "../repos" }), served);
  equal(found(".", { repo: "other", root: "repos" }), suffixed);
  equal(found(".", { repo: "work" }), clone);
  for (const repo of [undefined, ".git", "origin", "project"]) {
    equal(found("work", { repo }), clone);
  }
  equal(found("work", { repo: "project", root: "." }), clone);
  throws(() => found("work", { repo: "project", root: "../home" }), { kind: "not-found" });
  throws(() => found("work", { repo: "projcet" }), { kind: "not-found" });
});

Deno.test("the key is the flag's, else WAYMARK_KEY, else git's SSH signing key", async () => {
  using box = new Sandbox();
  box.init("work");
  const [flag, variable, git] = await Promise.all(
    ["a", "b", "c"].map((name) => writeTestKey(box.root, name)),
  );
  async function signer(env: Record<string, string>, key?: string): Promise<string> {
    using workspace = openWorkspace({ ...box.context("work"), env: { ...box.env, ...env } }, {
      key,
    });
    return (await workspace.signer()).publicKey.fingerprint;
  }

  await rejects(signer({}), { kind: "usage" });
  box.git("work", "config", "user.signingkey", "3AA5C34371567BD2");
  await rejects(signer({}), { kind: "usage" });
  box.git("work", "config", "user.signingkey", git.publicPath);
  equal(await signer({ WAYMARK_KEY: "" }), git.fingerprint);
  equal(await signer({ WAYMARK_KEY: variable.text }), variable.fingerprint);
  equal(await signer({ WAYMARK_KEY: variable.path }, flag.path), flag.fingerprint);

  box.git("work", "config", "user.signingkey", "../c.pub");
  box.write("work/below/file", "");
  using below = openWorkspace(box.context("work/below"));
  equal((await below.signer()).publicKey.fingerprint, git.fingerprint);
});
