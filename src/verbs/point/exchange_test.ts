import { deepEqual, equal, match, rejects } from "node:assert/strict";
import { foreignPoint, Talker, team } from "../../../tests/support/points.ts";
import { gitHttpBackend, listen } from "../../../tests/support/remotes.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { headRef, NODE_REFS, nodeRef } from "../../point/refs.ts";
import { fetch, push } from "./exchange.ts";
import { briefingOn, resume } from "./resume.ts";

const refsOf = (box: Sandbox, cwd: string, prefix = "refs/") =>
  box.git(cwd, "for-each-ref", "--format=%(refname)", prefix).split("\n").filter(Boolean);

Deno.test("a push publishes only the selected lineage, and a fetch gives each Point a node", async () => {
  using box = new Sandbox();
  const [ours, theirs] = team(box, "ours", "theirs");
  const ids = [ours.record("one"), ours.record("two")];
  ours.record("private", { branch: "private" });
  const detached = ours.record("aside", { branch: null });
  equal((await push(ours)).outcome, "created");
  equal((await push(ours)).outcome, "unchanged");
  await push(ours, { name: detached.slice(0, 8) });
  deepEqual(refsOf(box, "remote.git"), ["refs/heads/main", headRef("master"), nodeRef(detached)]);

  equal((await fetch(theirs)).added, 3);
  deepEqual(refsOf(box, "theirs", NODE_REFS), [...ids, detached].map(nodeRef).sort());
  deepEqual(refsOf(box, "theirs", "refs/remotes/origin/point-context"), [
    "refs/remotes/origin/point-context/v1/heads/master",
    `refs/remotes/origin/point-context/v1/nodes/${detached}`,
  ]);
  deepEqual(theirs.prompts("origin/master"), ["one", "two"]);
  equal((await fetch(theirs)).added, 0);
});

Deno.test("parallel jobs all land, united by merge Points", async () => {
  using box = new Sandbox();
  const jobs = team(box, "a", "b", "c", "d", "e");
  for (const job of jobs) job.record(job.cwd);
  const outcomes = (await Promise.all(jobs.map((job) => push(job)))).map(({ outcome }) => outcome);
  deepEqual(outcomes.sort(), ["created", "merged", "merged", "merged", "merged"]);
  await push(jobs[0]);
  deepEqual(jobs[0].prompts().sort(), ["a", "b", "c", "d", "e"]);
  equal(box.git("remote.git", "rev-list", "--count", headRef("master")), "9");
});

Deno.test("with code, the remote gets both histories or neither", async () => {
  using box = new Sandbox();
  const [ours] = team(box, "ours", "theirs");
  ours.record("one");
  const commit = box.commit("ours", "Ours");
  const hook = box.write(
    "remote.git/hooks/update",
    '#!/bin/sh\n[ "$1" != refs/heads/main ]',
    0o755,
  );
  await rejects(push(ours, { withCode: true }), /refused the push[^]*refs\/heads\/main/);
  deepEqual(refsOf(box, "remote.git"), ["refs/heads/main"]);

  Deno.removeSync(hook);
  await push(ours, { withCode: true });
  equal(box.git("remote.git", "rev-parse", "main"), commit);

  box.git("theirs", "pull", "--quiet");
  box.commit("theirs", "Theirs");
  box.git("theirs", "push", "--quiet");
  ours.record("two");
  box.commit("ours", "Diverged");
  await rejects(push(ours, { withCode: true }), /has commits that HEAD lacks/);
  deepEqual(ours.prompts("origin/master"), ["one"]);
});

Deno.test("on a detached HEAD the code's branch comes from the flag or the CI job", async () => {
  using box = new Sandbox();
  const [job] = team(box, "job");
  box.git("job", "checkout", "--quiet", "--detach");
  job.record("one");
  const branchWith = async (env, codeBranch?: string) => {
    const client = { repo: job.repo, context: { ...job.context, env } };
    return (await push(client, { withCode: true, codeBranch })).code.branch;
  };
  await rejects(branchWith({}), /HEAD is detached/);
  await rejects(branchWith({ GITHUB_REF: "refs/tags/v1", GITHUB_REF_NAME: "v1" }), /detached/);
  equal(await branchWith({ GITHUB_HEAD_REF: "fix", GITHUB_REF: "refs/pull/1/merge" }), "fix");
  equal(await branchWith({ GITHUB_HEAD_REF: "", GITHUB_REF: "refs/heads/a/b" }), "a/b");
  equal(await branchWith({ CI_COMMIT_BRANCH: "lab" }, "chosen"), "chosen");
});

Deno.test("Points go to the fork that the branch tracks", async () => {
  using box = new Sandbox();
  const [ours] = team(box, "ours");
  box.git("ours", "remote", "add", "fork", box.init("fork.git", "--bare"));
  box.git("ours", "config", "branch.main.remote", "fork");
  ours.record("one");
  await push(ours);
  deepEqual(refsOf(box, "fork.git"), [headRef("master")]);
  deepEqual(refsOf(box, "remote.git"), ["refs/heads/main"]);
  equal(box.git("fork.git", "symbolic-ref", "HEAD"), "refs/heads/main");
});

Deno.test("Points are not the first branch of what may be a forge, unless that is allowed", async () => {
  using box = new Sandbox();
  const [ours] = team(box, "ours");
  await using forge = listen((request) => gitHttpBackend(box, request));
  ours.record("one");
  const [remote, alone] = ["empty.git", "alone.git"].map((name) => {
    box.git(box.init(name, "--bare"), "config", "http.receivepack", "true");
    return `${forge.url}/${name}`;
  });
  await rejects(push(ours, { remote }), /would make this Point Branch its default/);
  deepEqual(refsOf(box, "empty.git"), []);
  equal((await push(ours, { remote, withCode: true })).outcome, "created");

  await push(ours, { remote: alone, allowDefault: true });
  ours.record("two");
  equal((await push(ours, { remote: alone })).outcome, "advanced");
});

for (
  const flags of ["--depth=1", "--depth=1 --no-single-branch", "--filter=blob:none", "--quiet"]
) {
  Deno.test(`a fresh clone made with ${flags} resumes master unaided, and adds to it`, async () => {
    using box = new Sandbox();
    const [ours] = team(box, "ours");
    box.git("remote.git", "config", "uploadpack.allowFilter", "true");
    for (const prompt of ["one", "two", "three"]) ours.record(prompt);
    box.commit("ours", "Second");
    await push(ours, { withCode: true });
    box.git(".", "clone", ...flags.split(" "), `file://${box.path("remote.git")}`, "fresh");

    const fresh = new Talker(box, "fresh");
    match(briefingOn(fresh, await resume(fresh)), /User:\*\* one[^]*User:\*\* three/);
    fresh.record("four");
    box.commit("fresh", "Third");
    equal((await push(fresh, { withCode: true })).outcome, "advanced");
    equal(box.git("fresh", "rev-list", "--count", "HEAD"), flags.includes("depth") ? "2" : "3");
  });
}

Deno.test("a remote's ref that is not a sound Point is left out, and the rest is fetched", async () => {
  using box = new Sandbox();
  const [ours, theirs] = team(box, "ours", "theirs");
  const sound = ours.record("one");
  await push(ours);
  const code = await foreignPoint(box, "remote.git", { "main.c": "" });
  box.git("remote.git", "update-ref", headRef("bad"), code);
  box.git("remote.git", "update-ref", nodeRef(code), sound);
  const { faults, branches } = await fetch(theirs);
  deepEqual(faults.map(({ ref }) => ref), [headRef("bad"), nodeRef(code)]);
  deepEqual(branches, [{ name: "master", tip: sound }]);
  theirs.record("two", { branch: "bad" });
  await rejects(push(theirs, { name: "bad" }), /cannot be built on/);
});
