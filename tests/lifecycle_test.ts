/** From an empty folder to a merged, traceable and resumable change, with no server. */
import { deepEqual, doesNotMatch, equal, match } from "node:assert/strict";
import { sshKeygen } from "./support/keys.ts";
import { holdsText } from "./support/points.ts";
import { Sandbox } from "./support/sandbox.ts";

const AGENT = "repo.read,source.push,hub.create-pr,hub.comment,hub.session";

Deno.test("an operator, two agents, CI and a reviewer take a change from prompt to merge", async (t) => {
  using box = new Sandbox();
  const names = ["operator", "claude", "codex", "ci", "reviewer", "stranger"];
  const [operator, claude, codex, ci, reviewer, stranger] = await Promise.all(
    names.map((name) => sshKeygen(box.path("home"), name)),
  );
  const argv = (
    key: { path: string },
    words: string,
    rest: string[],
  ) => [...words.split(" "), "project", "--key", key.path, ...rest];
  const as = (key: { path: string }, words: string, ...rest: string[]) =>
    box.ok(".", ...argv(key, words, rest));
  const json = async (words: string, ...rest: string[]) =>
    JSON.parse(await as(codex, words, ...rest));
  async function refused(key: { path: string }, why: RegExp, words: string, ...rest: string[]) {
    const refs = box.git("project", "for-each-ref");
    const { code, stdout, stderr } = await box.waymark(".", argv(key, words, rest));
    deepEqual([code, stdout], [3, ""]);
    match(stderr, why);
    match(stderr, /^error: .*\nhint: .*\n$/);
    equal(box.git("project", "for-each-ref"), refs);
  }
  let [session, pr, head] = ["", "", ""];

  await t.step("the operator makes the repository, its identity and its rules", async () => {
    await box.ok(".", "init", "project");
    match(await as(operator, "hub init"), /holds repo.admin/);
    const rules = ["--approvals", "1", "--check", "test", "--require-provenance"];
    await as(operator, "hub policy set", "--protect", "main", ...rules);
  });

  await t.step("each agent gets its own narrow grant", async () => {
    const grants = [
      [claude, AGENT],
      [codex, AGENT],
      [ci, "repo.read,hub.check:test"],
      [reviewer, "repo.read,hub.review,hub.approve"],
    ] as const;
    for (const [key, rights] of grants) {
      const grant = [
        "--subject",
        key.publicPath,
        "--capability",
        rights,
        "--expires-in",
        "7776000",
      ];
      equal(await as(operator, "hub grant", ...grant), `Granted ${rights} to ${key.fingerprint}`);
    }
    await refused(
      claude,
      /may not invite/,
      "hub grant",
      "--subject",
      stranger.publicPath,
      "-c",
      "repo.read",
    );
    match(await box.ok(".", "hub", "members", "project"), /hub.check:test \(expires/);
  });

  await t.step("claude learns its rights, and opens a session", async () => {
    const { member, branches } = JSON.parse(await as(claude, "hub whoami", "--root", "."));
    deepEqual([member, branches["refs/heads/main"].push], [true, "refused"]);
    const prompt = ["--prompt", "document agent keys on wintermute"];
    await refused(stranger, /not a member/, "session open", ...prompt);
    session = await as(claude, "session open", "--agent", "claude-code", ...prompt);
  });

  await t.step("it commits with the trailer, and proposes the commit", async () => {
    box.git(".", "clone", "--quiet", "project", "work");
    box.git("work", "switch", "--quiet", "--create", "claude/agent-keys");
    head = box.commit("work", `Document per-agent SSH keys\nSession: ${session}`, {
      "keys.md": "One each\n",
    });
    box.git("work", "push", "--quiet", "origin", "claude/agent-keys");
    pr = await as(
      claude,
      "pr open",
      "--title",
      "Document keys",
      "--base",
      "main",
      "--head",
      "claude/agent-keys",
    );
  });

  await t.step("it merges only once it is checked, approved and produced", async () => {
    const check = ["--pr", pr, "--head", `sha1:${head}`, "--name", "test", "--status", "success"];
    await refused(operator, /1 more approval.*check test/, "pr merge", pr);
    await refused(reviewer, /hub.check:test/, "pr check", ...check);
    await as(ci, "pr check", ...check);
    await refused(claude, /hub.approve/, "pr review", "--pr", pr, "--decision", "approve");
    await as(reviewer, "pr review", "--pr", pr, "--decision", "approve", "--head", `sha1:${head}`);
    await refused(ci, /hub.merge/, "pr merge", pr);
    await refused(operator, /not among what session/, "pr merge", pr);

    const produced = ["--commit", head.slice(0, 7), "--ref", "refs/heads/claude/agent-keys"];
    await as(claude, "session produce", "--session", session, ...produced);
    equal(await as(operator, "pr merge", pr.slice(0, 13)), head);
    equal(box.git("project", "rev-parse", "main"), head);
    deepEqual((await json("pr list", "--all")).map(({ state }: { state: string }) => state), [
      "merged",
    ]);
  });

  await t.step("codex finds the session by its branch, and carries it on", async () => {
    equal((await json("session show", "--branch", "claude/agent-keys")).session, session);
    await as(codex, "session produce", "--session", session, "--note", "convention: one key each");
    deepEqual((await json("session show", session)).participants, [
      claude.fingerprint,
      codex.fingerprint,
    ]);
  });

  await t.step("a prompt is redacted, and a leaked key is revoked", async () => {
    const [prompt] = (await json("session show", session)).prompts;
    await as(
      operator,
      "session redact",
      "--session",
      session,
      "--target",
      prompt.id,
      "--reason",
      "leaked",
    );
    equal(await holdsText(box, "project", "wintermute"), false);

    await as(operator, "hub revoke", "--subject", claude.fingerprint, "--reason", "compromised");
    await refused(claude, /revoked/, "session open", "--prompt", "again");
    deepEqual((await json("session show", session)).commits, []);
    doesNotMatch(await box.ok(".", "hub", "signers", "project"), /claude/);
    match(await box.ok(".", "hub", "log", "project"), /revoke claude@example.com .*compromised/);
    box.git("project", "fsck", "--strict");
  });
});

Deno.test("a merge in a clone is decided by its remote, and leaves the work tree alone", async () => {
  using box = new Sandbox();
  const [operator, reviewer] = await Promise.all(
    ["operator", "reviewer"].map((name) => sshKeygen(box.path("home"), name)),
  );
  box.env.WAYMARK_KEY = operator.path;
  await box.ok(".", "init", "project");
  await box.ok(".", "hub", "init", "project");
  box.git(".", "clone", "--quiet", "project", "work");
  box.commit("work", "Start", { "a.txt": "a\n" });
  box.git("work", "push", "--quiet", "origin", "main");
  box.git(".", "clone", "--quiet", "project", "review");
  for (const clone of ["work", "review"]) await box.ok(clone, "hub", "enable", "--yes");
  await box.ok("work", "hub", "policy", "set", "--protect", "main", "--approvals", "1");
  await box.ok(
    "work",
    "hub",
    "grant",
    "--subject",
    reviewer.publicPath,
    "-c",
    "hub.approve,hub.merge",
  );

  box.git("work", "switch", "--quiet", "--create", "topic");
  box.commit("work", "Add b", { "b.txt": "b\n" });
  const pr = await box.ok("work", "pr", "open", "--title", "Add b");
  box.git("work", "switch", "--quiet", "main");
  box.commit("work", "Add c", { "c.txt": "c\n" });
  box.git("work", "push", "--quiet", "origin", "main", "topic");

  const mine = box.git("review", "rev-parse", "main");
  await box.ok("review", "pr", "review", pr, "--decision", "approve", "--key", reviewer.path);
  const merge = await box.ok("review", "pr", "merge", pr, "--key", reviewer.path);
  equal(box.git("project", "ls-tree", "--name-only", "main"), "a.txt\nb.txt\nc.txt");
  equal(box.git("review", "rev-parse", "origin/main", "main"), `${merge}\n${mine}`);
  equal(box.git("review", "status", "--porcelain"), "");
  for (const place of ["project", "review"]) {
    equal(JSON.parse(await box.ok(place, "pr", "show", pr)).mergeCommit, merge);
  }
});
