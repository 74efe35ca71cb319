import { deepEqual, equal, match } from "node:assert/strict";
import { Talker } from "../../tests/support/points.ts";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { stat } from "../files.ts";
import { cancelCommit, finishCommit, prepareCommit } from "./handshake.ts";
import { listCaptures } from "./pending.ts";

function staged(box: Sandbox, format?: "plain") {
  box.init("repo");
  box.write("repo/a.txt", "a\n");
  box.git("repo", "add", "a.txt");
  const agent = new Talker(box, "repo", format);
  const prepare = () => prepareCommit(agent.repo, agent.context, { paths: [agent.path] });
  return { agent, prepare, finish: () => finishCommit(agent.repo, agent.context) };
}

Deno.test("a prepared conversation becomes the Point of its commit, the first one too", async () => {
  using box = new Sandbox();
  const { agent, prepare, finish } = staged(box);
  agent.say("Add a");
  const index = Deno.readFileSync(box.path("repo/.git/index"));
  prepare();
  deepEqual(Deno.readFileSync(box.path("repo/.git/index")), index);
  deepEqual(await finish(), []);
  agent.say("Said after the preparation");
  const commit = box.commit("repo", "Add a.txt");
  const [{ point }] = await finish();

  const { manifest, change } = agent.point("master");
  equal(agent.point("master").id, point);
  equal(manifest.kind, "commit");
  deepEqual(manifest.git, { branch: "main", head: commit, dirty: false, commit });
  deepEqual(change.files.map(({ path }) => path), ["a.txt"]);
  deepEqual(agent.prompts(), ["Add a"]);
  equal(stat(box.path("repo/.git/point/pending")), undefined);
  box.commit("repo", "A person's commit");
  deepEqual(await finish(), []);
  equal(agent.save().events, 5);
});

Deno.test("a second commit with nothing more said still gets a Point", async () => {
  using box = new Sandbox();
  const { agent, prepare, finish } = staged(box);
  agent.say("Commit twice");
  for (const subject of ["First", "Second"]) {
    prepare();
    box.commit("repo", subject);
    await finish();
  }
  equal(agent.point("master").manifest.title, "Second");
  deepEqual(agent.prompts(), ["Commit twice"]);
});

for (const differs of ["tree", "parent"]) {
  Deno.test(`a commit with another ${differs} gets no Point, now or later`, async () => {
    using box = new Sandbox();
    const { agent, prepare, finish } = staged(box);
    agent.say("Add a");
    prepare();
    if (differs === "parent") box.commit("repo", "In between");
    box.commit("repo", "Other", differs === "tree" ? { "b.txt": "b\n" } : {});
    deepEqual(await finish(), []);
    match(box.warnings.join(), new RegExp(`its ${differs} is not the one prepared`));
    box.commit("repo", "Later");
    deepEqual(await finish(), []);
    equal(box.warnings.length, 1);
    equal(listCaptures(agent.repo, "unmatched").length, 1);
    equal(agent.save().events, 5);
    deepEqual(listCaptures(agent.repo, "unmatched"), []);
  });
}

Deno.test("cancelling makes the events new again, and attaches none of them unasked", async () => {
  using box = new Sandbox();
  const { agent, prepare, finish } = staged(box, "plain");
  agent.say("Abandoned");
  prepare();
  equal(cancelCommit(agent.repo), 1);
  equal(prepare().events, 5);
  cancelCommit(agent.repo);
  Deno.writeTextFileSync(agent.path, '{"id":"x","role":"user","text":"Kept"}\n');
  prepare();
  box.commit("repo", "Add a.txt");
  await finish();
  deepEqual(agent.prompts(), ["Kept"]);
});
