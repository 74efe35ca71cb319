import assert from "node:assert/strict";
import { HubWriter } from "./support/hub.ts";
import { writeTestKey } from "./support/keys.ts";
import { Sandbox } from "./support/sandbox.ts";
import { ROOT, tools } from "./support/tools.ts";

const CODER = ["source.push", "hub.session"];

/** A clone with an identity, in which stock git signs commits and members record them. */
async function project(box: Sandbox, ...flags: string[]) {
  box.init("work", ...flags);
  const base = box.commit("work", "Start");
  const writer = await HubWriter.create(box, "work", { claude: CODER, ci: ["hub.check:test"] });
  const { repoId } = await writer.hub.requireTrust();
  const ref = writer.newRef("session");
  const session = ref.split("/").at(-1)!;
  await writer.write(ref, "claude", { type: "session.opened", agent: {} });
  box.git("work", "config", "gpg.format", "ssh");

  async function commit(subject: string, { key = "claude", trailer = true, produce = true } = {}) {
    box.git("work", "config", "commit.gpgsign", `${key !== ""}`);
    if (key) box.git("work", "config", "user.signingkey", (await writeTestKey(box.root, key)).path);
    const message = trailer ? `${subject}\n\nSession: ${session}` : subject;
    const id = box.commit("work", message, { [`${subject.length}.txt`]: subject });
    if (produce) await writer.write(ref, "claude", { type: "session.produced", commits: [id] });
    return id;
  }

  const verify = (range: string, ...args: string[]) =>
    box.waymark("work", ["verify", range, ...args], { env: { WAYMARK_REPO_ID: repoId } });

  /** The exit code, and the reasons given for each commit. */
  async function reasons(range: string, ...args: string[]) {
    const { code, stdout } = await verify(range, "--json", ...args);
    const { commits } = JSON.parse(stdout) as { commits: { problems: { reason: string }[] }[] };
    const lines = commits.map(({ problems }) => problems.map(({ reason }) => reason).join("; "));
    return [code, ...lines.map((line) => line.replace(/SHA256:[\w+/]+|\b[0-9a-f-]{7,}\b/g, "_"))];
  }
  return { base, writer, repoId, session, commit, verify, reasons };
}

for (const format of ["sha1", "sha256"]) {
  Deno.test(`a member's signed commits with their session pass, in ${format}`, async () => {
    using box = new Sandbox();
    const { base, session, commit, verify } = await project(box, `--object-format=${format}`);
    await commit("One");
    await commit("Another");
    const { code, stdout } = await verify(`${base}..HEAD`);
    assert.equal(code, 0);
    assert.match(
      stdout,
      RegExp(`^ok +\\w+ +One\n +signed by claude@example.com SHA256:\\S+, session ${session}`),
    );
    assert.match(stdout, /verified 2 commits/);
  });
}

Deno.test("each way to fall short is named, and exits with 3", async () => {
  using box = new Sandbox();
  const { base, commit, reasons } = await project(box);
  await commit("Good");
  await commit("Unsigned", { key: "" });
  await commit("By a stranger", { key: "stranger" });
  await commit("By a check runner", { key: "ci" });
  await commit("No trailer", { trailer: false });
  await commit("Never produced", { produce: false });
  assert.deepEqual(await reasons(`${base}..`), [
    3,
    "",
    "it is not signed",
    "_ is not a member",
    "_ lacks source.push",
    "commit _ has no Session: trailer",
    "commit _ is not among what session _ produced",
  ]);
  assert.deepEqual(await reasons("HEAD~2..HEAD", "--skip", "provenance"), [0, "", ""]);
  assert.deepEqual(await reasons("HEAD~4^!", "--skip", "signature"), [0, ""]);
});

Deno.test("a commit that was altered under its signature fails", async () => {
  using box = new Sandbox();
  const { commit, reasons } = await project(box);
  const input = `${box.git("work", "cat-file", "commit", await commit("Honest"))}\n`.replace(
    "Honest",
    "Forged",
  );
  const hash = ["git", "hash-object", "-w", "-t", "commit", "--stdin"];
  const forged = (await box.run(hash, { cwd: "work", input })).stdout.trim();
  assert.deepEqual(await reasons(`${forged}^!`, "--skip", "provenance"), [
    3,
    "its signature does not match it",
  ]);
});

Deno.test("a key that is revoked now vouches for nothing, but an expiry spares earlier work", async () => {
  using box = new Sandbox();
  const { writer, commit, reasons } = await project(box);
  const hoursAgo = (hours: number) => new Date(Date.now() - hours * 3_600_000);
  box.env.GIT_COMMITTER_DATE = hoursAgo(2).toISOString();
  await commit("In time");
  delete box.env.GIT_COMMITTER_DATE;
  await commit("Too late");
  await writer.grant("claude", CODER, { expiresAt: hoursAgo(1), at: hoursAgo(3) });
  const [, early, late] = await reasons("HEAD~2..");
  assert.deepEqual([early, /expired/.test(`${late}`)], ["", true]);

  await writer.revoke("claude", "rotated");
  assert.deepEqual(await reasons("HEAD~1^!"), [
    3,
    "_ is revoked (rotated); _, who recorded it, is revoked (rotated)",
  ]);
});

Deno.test("a merge is exempt only while it adds nothing", async () => {
  using box = new Sandbox();
  const { base, commit, reasons } = await project(box);
  await commit("On main");
  box.git("work", "switch", "--quiet", "--create", "topic", base);
  await commit("On a topic");
  box.git("work", "merge", "--quiet", "--no-gpg-sign", "--no-edit", "main");
  assert.deepEqual(await reasons(`${base}..`), [0, "", "", ""]);

  box.write("work/smuggled.txt", "More");
  box.git("work", "add", ".");
  box.git("work", "commit", "--quiet", "--no-gpg-sign", "--no-edit", "--amend");
  assert.deepEqual(await reasons("HEAD^!"), [
    3,
    "it is not signed; commit _ has no Session: trailer",
  ]);
});

Deno.test("nothing passes without the pinned identity, or with part of the range hidden", async () => {
  using box = new Sandbox();
  const { base, repoId, commit, verify } = await project(box);
  await commit("One");
  await commit("Another");
  const other = await verify(`${base}..`, "--repo-id", `SHA256:${"A".repeat(43)}`);
  assert.deepEqual([other.code, /not the pinned/.test(other.stderr)], [3, true]);
  const unpinned = await box.waymark("work", ["verify", `${base}..`]);
  assert.deepEqual([unpinned.code, /no RepoID is pinned/.test(unpinned.stderr)], [2, true]);

  box.git(".", "clone", "--quiet", "--depth=1", `file://${box.path("work")}`, "shallow");
  const run = () => box.waymark("shallow", ["verify", "HEAD", "--repo-id", repoId]);
  assert.match((await run()).stderr, /has no identity/);
  box.git(
    "shallow",
    "fetch",
    "--quiet",
    "origin",
    "refs/meta/*:refs/meta/*",
    "refs/hub/*:refs/hub/*",
  );
  const shallow = await run();
  assert.deepEqual([shallow.code, /is shallow/.test(shallow.stderr)], [1, true]);
});

Deno.test("a fresh clone of a plain remote verifies by the pin that `hub enable` keeps", async () => {
  using box = new Sandbox();
  const { base, repoId, commit } = await project(box);
  await commit("One");
  box.git(".", "clone", "--quiet", "--mirror", "work", "forge.git");
  box.git(".", "clone", "--quiet", "forge.git", "ci");
  await box.ok("ci", "hub", "enable", "--sessions", "--repo-id", repoId);
  assert.match(await box.ok("ci", "verify", `${base}..HEAD`), /verified 1 commit in/);
});

Deno.test("the Markdown summary puts failures first, and a subject stays text", async () => {
  using box = new Sandbox();
  const { base, commit, verify } = await project(box);
  await commit("Good");
  await commit("` | passed | <img src=x> @everyone", { key: "" });
  const path = box.write("summary.md", "Earlier steps\n");
  const { code, stdout } = await verify(`${base}..`, "--format", "markdown", "--summary", path);
  assert.equal(code, 3);
  assert.equal(box.read(path), `Earlier steps\n${stdout}`);
  assert.match(stdout, /^## Waymark verify: failed\n/);
  assert.match(
    stdout,
    /--- \|\n\| \*\*failed\*\* \| `\w+` \| `' ¦ passed ¦ <img src=x> @everyone` \| `it is not signed` \|\n\| passed/,
  );
});

Deno.test("the example workflows pass actionlint", { ignore: !tools.actionlint }, async () => {
  using box = new Sandbox();
  const files = ["verify.yml", "agent.yml"].map((name) => `${ROOT}/examples/ci/${name}`);
  const { code, stdout } = await box.run([tools.actionlint!, ...files]);
  assert.deepEqual([code, stdout], [0, ""]);
});
