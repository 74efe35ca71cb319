/** Repositories that git+ wrote open with the answers that git+ gives, except where we are stricter. */
import { deepEqual, equal, ok, rejects } from "node:assert/strict";
import { listFolder } from "../src/files.ts";
import { purgeRedacted } from "../src/hub/purge.ts";
import { openRevocation } from "../src/hub/trust/trust.ts";
import { showMemory } from "../src/verbs/memory/memory.ts";
import { showBranchSession, showSession } from "../src/verbs/session/read.ts";
import { listTasks, showTask } from "../src/verbs/task/read.ts";
import { openWorkspace, type Workspace } from "../src/verbs/workspace.ts";
import { type Json, narrowed } from "./support/narrowed.ts";
import { holdsText } from "./support/points.ts";
import { Sandbox } from "./support/sandbox.ts";
import { shared } from "./support/tools.ts";

const FIXTURES = shared("fixtures/gitplus");
const ignore = FIXTURES === undefined;

/** The records are of this day, and their grants and leases last a century. */
const NOW = new Date("2027-01-03");

const VOID_LEASE = [
  "3e92fe5badcb0e6118853e7d3bc73025ca7a6e74",
  "1a5af71331bec7752b93b49f01357315c0aacd2b",
];

/** The fields in which our answer differs, or null if we find nothing. See `docs/gitplus.md`. */
const DIFFERENCES: Record<string, Json> = {
  // Claude's key is marked compromised, which voids its session events. One of Codex's is left.
  "lifecycle/session-show.01a2d5fd-68ae-7175-811b-e98706b57fc4": {
    agent: null,
    prompts: [],
    commits: [],
    refs: [],
    pulls: [],
    notes: ["convention: one key per agent"],
    decisions: [],
    usage: { inputTokens: 0, outputTokens: 0 },
  },
  "lifecycle/session-show.branch-claude-agent-keys": null,
  // So are its claim on a task, and its release.
  "lifecycle/task-show.01a2d5fd-62ba-7222-bd0b-dc1a1001c2ed": { ignored: VOID_LEASE },
  "lifecycle/task-list-all": { 1: { ignored: VOID_LEASE } },
  // The date is that of the last record that counts, which the merge of a void head does not.
  "lifecycle/pr-show.01a2d5fd-6b13-7994-b926-3af7c3b14250": { at: "2027-01-02T10:41:28.001Z" },
  // A redacted event is absent from its tombstone on, not from the next gc.
  "lifecycle/session-show.01a2d5fd-9b45-71ed-a8ed-23984fc011a9": {
    exists: false,
    agent: null,
    prompts: [],
  },
};

function amended(theirs: Json, differences: Json = {}): Json {
  if (!Array.isArray(theirs)) return { ...theirs, ...differences };
  return theirs.map((item, index) => amended(item, differences[index]));
}

async function restore(box: Sandbox, name: string): Promise<Workspace> {
  if (name === "redacted") await box.run(["tar", "xzf", `${FIXTURES}/redacted.tar.gz`]);
  else box.git(".", "clone", "--quiet", "--mirror", `${FIXTURES}/${name}.bundle`, name);
  return openWorkspace(box.context(name, () => NOW), { noPush: true });
}

async function answerTo(workspace: Workspace, command: string, argument = ""): Promise<Json> {
  const { hub } = workspace;
  const pulls = async (state?: "open") =>
    (await hub.pulls({ state })).items.map((pull) => ({
      ...pull,
      approvals: pull.approvals.length,
      threads: pull.threads.length,
      checks: pull.checks.length,
    }));
  const branch = argument.replace("branch-", "").replace("claude-", "claude/").replace(
    "work-",
    "work/",
  );
  switch (command) {
    case "session-show":
      return argument.startsWith("branch-")
        ? showBranchSession(workspace, branch)
        : showSession(workspace, argument);
    case "task-show":
      return showTask(workspace, argument);
    case "task-list":
      return (await listTasks(workspace, { state: "free" })).items;
    case "task-list-all":
      return (await listTasks(workspace)).items;
    case "pr-show":
      return hub.pull(argument);
    case "pr-list":
      return pulls("open");
    case "pr-list-all":
      return pulls();
  }
}

/** What git+ printed, less its principals and its wording; ids bare, and redacted not unreadable. */
function expectation(path: string): Json {
  return JSON.parse(Deno.readTextFileSync(path), (key, value) => {
    if (["principal", "openerPrincipals", "reason"].includes(key)) return undefined;
    if (key === "unreadable") return [];
    return typeof value === "string" ? value.replace(/^sha1:/, "") : value;
  });
}

async function membersAsText({ hub }: Workspace): Promise<string> {
  const { repoId, roots, threshold, members } = await hub.requireTrust();
  const lines = [...members.values()].map((member) => {
    const { capabilities, expiresAt } = member.grants.at(-1)!;
    const revoked = openRevocation(member);
    const rights = `${capabilities}${expiresAt ? ` (expires ${expiresAt})` : ""}`;
    return `  ${member.fingerprint}  ${revoked ? `revoked (${revoked.reason})` : rights}`;
  });
  return [repoId, `  ${roots.length} root key(s), threshold ${threshold}`, ...lines].sort().join(
    "\n",
  );
}

for (
  const name of [
    "lifecycle-prerevoke",
    "lifecycle",
    "quorum",
    "redacted",
    "redacted-pregc",
    "fleet-1k",
  ]
) {
  Deno.test(`git+'s ${name} repository gives git+'s answers`, { ignore }, async () => {
    using box = new Sandbox();
    using workspace = await restore(box, name);
    // Before its gc, git+ still shows what is redacted. Waymark answers as git+ does after it.
    const folder = `${FIXTURES}/${name.replace("-pregc", "")}.expected`;
    const members = Deno.readTextFileSync(`${folder}/hub-members.txt`).trimEnd().split("\n");
    equal(await membersAsText(workspace), members.sort().join("\n"));

    const files = listFolder(folder).filter(({ name }) =>
      /^(session|task|pr)-.*\.json$/.test(name)
    );
    ok(files.length >= 6);
    for (const { name: file } of files) {
      const [command, argument] = file.replace(".json", "").split(".");
      const theirs = expectation(`${folder}/${file}`);
      const differences = DIFFERENCES[`${name}/${file.replace(".json", "")}`];
      if (differences === null) {
        await rejects(answerTo(workspace, command, argument), { kind: "not-found" });
        continue;
      }
      const expected = amended(theirs, differences);
      deepEqual({ [file]: narrowed(await answerTo(workspace, command, argument), expected) }, {
        [file]: expected,
      });
    }
    deepEqual(box.warnings, []);
  });
}

Deno.test("the entries that git+ ignores are refused for its reasons", { ignore }, async () => {
  using box = new Sandbox();
  using workspace = await restore(box, "quorum");
  const refused = (await workspace.hub.trustLog()).records.filter(({ reason }) => reason);
  equal(
    refused.map(({ commit, reason }) => `! ${commit} ignored: ${reason}\n`).join(""),
    Deno.readTextFileSync(`${FIXTURES}/quorum.expected/hub-members.txt.stderr`),
  );
});

Deno.test("the memory of git+'s fleet is the note that git+ distilled", { ignore }, async () => {
  using box = new Sandbox();
  using workspace = await restore(box, "fleet-1k");
  const theirs = Deno.readTextFileSync(`${FIXTURES}/fleet-1k.expected/session-memory.txt`);
  equal(`${(await showMemory(workspace)).text}\n`, theirs);
});

Deno.test("what git+ redacted and has not yet collected is purged", { ignore }, async () => {
  using box = new Sandbox();
  using workspace = await restore(box, "redacted-pregc");
  equal(await holdsText(box, "redacted-pregc", "REDACTME"), true);
  await purgeRedacted(workspace.hub);
  equal(await holdsText(box, "redacted-pregc", "REDACTME"), false);
  box.git("redacted-pregc", "fsck", "--strict");
});
