import { deepEqual, equal, match, ok, throws } from "node:assert/strict";
import { sshKeygen } from "../../tests/support/keys.ts";
import { holdsText, Talker } from "../../tests/support/points.ts";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { fakeToken } from "../../tests/support/secrets.ts";
import { shared, tools } from "../../tests/support/tools.ts";
import { remove } from "../files.ts";
import { saveConversation } from "../verbs/point/save.ts";
import { CHAIN_BYTES } from "./limits.ts";
import { headRef, nodeRef } from "./refs.ts";
import { savePoint } from "./save.ts";
import { holdConversation } from "./waiting.ts";

const FORMATS = ["claude", "codex", "gemini", "plain"] as const;

Deno.test("a Point is a commit of a manifest and a session, on a node ref and on master", async () => {
  using box = new Sandbox();
  box.init("repo");
  const head = box.commit("repo", "Start");
  box.write("repo/new.txt", "");
  const agent = new Talker(box, "repo").say("Bound \x1b[1mthe\nretries");
  const context = box.context("repo", () => new Date("2026-08-11T00:00:00.5Z"));
  const { point } = await saveConversation({ repo: agent.repo, context }, {
    transcript: agent.path,
  });

  equal(box.git("repo", "ls-tree", "--name-only", point), "manifest.json\nsession.jsonl");
  deepEqual(JSON.parse(box.git("repo", "show", `${point}:manifest.json`)), {
    version: 2,
    kind: "stash",
    title: "Bound the retries",
    created_at: "2026-08-11T00:00:00+00:00",
    parents: [],
    source: { agent: "claude", session: agent.session },
    git: { branch: "main", head, dirty: true, commit: null },
  });
  equal(box.git("repo", "rev-parse", headRef("master"), nodeRef(point)), `${point}\n${point}`);
  equal(box.git("repo", "status", "--porcelain"), "?? new.txt");
  box.git("repo", "fsck", "--strict");
});

for (const format of FORMATS) {
  Deno.test(`${format}: each save holds only what is new, whatever became of the cursor`, () => {
    using box = new Sandbox();
    box.init("repo");
    const agent = new Talker(box, "repo", format);
    const first = agent.record("one");
    equal(agent.save().point, null);

    const second = agent.record("two");
    deepEqual(agent.point(second).manifest.parents, [first]);
    remove(box.path("repo/.git/point"));
    remove(box.path("repo/.git/waymark"));
    agent.record("three");
    Deno.writeTextFileSync(agent.path, Deno.readTextFileSync(agent.path).replaceAll("\n", "\r\n"));
    agent.record("four");

    deepEqual(agent.prompts(), ["one", "two", "three", "four"]);
    const ids = agent.events().map(({ id }) => id);
    equal(new Set(ids).size, ids.length);
  });
}

Deno.test("plain events survive their file being cut, copied and reused", () => {
  using box = new Sandbox();
  box.init("repo");
  const agent = new Talker(box, "repo");
  const save = (name, ...events) => {
    const path = box.write(name, events.map((event) => JSON.stringify(event)).join("\n"));
    return savePoint(agent.repo, agent.context, { paths: [path] }, { dirty: false });
  };
  const [a, b, c] = ["a", "b", "c"].map((id) => ({ id, text: id }));
  save("one.jsonl", a, b);
  equal(save("copy.jsonl", a, b).point, null);
  remove(box.path("repo/.git/point"));
  save("one.jsonl", b, c);
  save("one.jsonl", { id: "a", text: "another event with a used id" });
  deepEqual(agent.events(), [a, b, c, { id: "a", text: "another event with a used id" }]);
});

for (const session of ["named", undefined]) {
  Deno.test(`events with no id may repeat in another file (session ${session})`, () => {
    using box = new Sandbox();
    box.init("repo");
    const agent = new Talker(box, "repo");
    const save = (name, ...texts) => {
      const path = box.write(name, texts.map((text) => JSON.stringify({ text })).join("\n"));
      return savePoint(agent.repo, agent.context, { paths: [path], session }, { dirty: false })
        .events;
    };
    equal(save("one.jsonl", "go on", "yes", "done"), 3);
    equal(save("two.jsonl", "go on", "yes", "more", "done"), 4);
    equal(save("three.jsonl", "go on"), 1);
    equal(save("older copy.jsonl", "go on", "yes"), 0);
    equal(save("grown copy.jsonl", "go on", "yes", "done", "last"), 1);
    remove(box.path("repo/.git/point"));
    equal(save("one.jsonl", "go on", "yes", "done"), 0);
    equal(save("two.jsonl", "go on", "yes", "more", "done", "again"), 1);
    equal(save("two.jsonl", "a summary", "done", "again"), 1);
  });
}

Deno.test("a forked session does not store its parent's events again", {
  ignore: !shared("harnesses/samples"),
}, () => {
  using box = new Sandbox();
  box.init("repo");
  const agent = new Talker(box, "repo");
  const context = box.context("repo", () => new Date("2030-01-01"));
  for (const name of ["compacted", "forked"]) {
    const paths = [shared(`harnesses/samples/claude/${name}.jsonl`)];
    ok(savePoint(agent.repo, context, { paths }, { dirty: false }).point);
  }
  const ids = agent.events().map(({ id }) => id);
  equal(new Set(ids).size, ids.length);
});

Deno.test("secrets reach no object and no file, in events or titles", async () => {
  using box = new Sandbox();
  box.init("repo");
  const agent = new Talker(box, "repo");
  const token = fakeToken();
  agent.say(`${"x".repeat(180)} ${token}`, { output: JSON.stringify({ token }) });
  equal(holdConversation(agent.repo, agent.context, { paths: [agent.path] }).masked, 2);
  equal(box.git("repo", "for-each-ref"), "");
  equal(agent.say("more").save({ title: `Use ${token}` }).masked, 3);
  equal(await holdsText(box, "repo", token.slice(0, 14)), false);
});

Deno.test("what waits is saved once, even if a crash tore the waiting file", () => {
  using box = new Sandbox();
  box.init("repo");
  const agent = new Talker(box, "repo", "plain");
  const hold = () => holdConversation(agent.repo, agent.context, { paths: [agent.path] });
  agent.say("one");
  equal(hold().events, 5);
  const folder = box.path("repo/.git/point/conversations");
  const { name } = Array.from(Deno.readDirSync(folder)).find(({ name }) => name.endsWith("l"));
  Deno.writeTextFileSync(`${folder}/${name}`, '{"id":"torn', { append: true });
  agent.say("two");
  equal(hold().events, 10);
  equal(agent.save().events, 10);
  equal(hold().events, 0);
  deepEqual(agent.prompts(), ["one", "two"]);
});

Deno.test("a branch only moves forward: a tip that moved becomes one more parent", () => {
  using box = new Sandbox();
  box.init("repo");
  box.commit("repo", "Start");
  box.git("repo", "worktree", "add", "--quiet", "../linked");
  const [ours, theirs] = [new Talker(box, "repo"), new Talker(box, "linked")];
  const first = ours.record("one");
  const second = theirs.record("two");
  const third = ours.record("three");
  deepEqual(ours.point(third).manifest.parents, [first, second]);
  equal(theirs.point(second).manifest.git.branch, "linked");
  equal(
    savePoint(theirs.repo, theirs.context, { paths: [ours.path] }, { dirty: false }).point,
    null,
  );
});

Deno.test("a save on another branch, or on none, leaves the current one alone", () => {
  using box = new Sandbox();
  box.init("repo");
  const agent = new Talker(box, "repo");
  const base = agent.record("base");
  agent.record("aside", { branch: "ideas" });
  const detached = agent.record("private", { branch: null });
  agent.record("more aside", { branch: "ideas" });
  agent.record("main line");
  deepEqual(agent.prompts("ideas"), ["base", "aside", "more aside"]);
  deepEqual(agent.prompts("master"), ["base", "main line"]);
  deepEqual(agent.point(detached).manifest.parents, [base]);
  throws(() => agent.say("x").save({ branch: "a..b" }), /not a valid Point Branch name/);
  throws(() => agent.save({ parents: ["nowhere"] }), /no Point or Point Branch named/);
  equal(agent.save().events, 5);
});

Deno.test("a big save becomes a chain", () => {
  using box = new Sandbox();
  box.init("repo");
  const agent = new Talker(box, "repo");
  for (const prompt of ["one", "two"]) agent.say(prompt, { output: "a ".repeat(CHAIN_BYTES / 3) });
  const { points } = agent.save();
  equal(points.length, 2);
  deepEqual(agent.point("master").manifest.parents, [points[0]]);
  deepEqual(agent.prompts(), ["one", "two"]);
  for (const id of points) {
    ok(agent.repo.objects.header(agent.point(id).session).size <= CHAIN_BYTES);
  }
});

Deno.test("Points are signed when commits are, and a failure to sign loses nothing", async () => {
  using box = new Sandbox();
  box.init("repo");
  const agent = new Talker(box, "repo");
  agent.record("unsigned");
  box.git("repo", "config", "commit.gpgsign", "true");
  box.git("repo", "config", "gpg.format", "ssh");
  box.git("repo", "config", "user.signingkey", box.path("missing"));
  throws(() => agent.record("signed"), /could not sign/);

  const key = await sshKeygen(box.root, "key");
  box.git("repo", "config", "user.signingkey", key.path);
  const { point } = agent.save();
  const signers = box.write("signers", `dev@example.com ${Deno.readTextFileSync(key.publicPath)}`);
  box.git("repo", "-c", `gpg.ssh.allowedSignersFile=${signers}`, "verify-commit", point);
  deepEqual(agent.prompts(), ["unsigned", "signed"]);
});

for (const flag of ["--object-format=sha256", "--ref-format=reftable", "--bare"]) {
  const newGit = flag.includes("reftable");
  Deno.test(
    `saving works after git init ${flag}`,
    { ignore: newGit && !tools.newGit },
    () => {
      using box = new Sandbox({ newGit });
      box.init("odd répo", flag);
      const agent = new Talker(box, "odd répo");
      agent.record("one");
      const id = agent.record("two");
      deepEqual(agent.prompts(), ["one", "two"]);
      equal(agent.point(id).manifest.git.head, null);
      match(box.git("odd répo", "for-each-ref"), new RegExp(nodeRef(id)));
      box.git("odd répo", "fsck", "--strict");
    },
  );
}
