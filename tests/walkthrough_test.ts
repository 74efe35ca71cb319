/** From an empty repository to a merged, provenanced, resumable change, and each way to be refused. */
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { holdsText } from "./support/points.ts";
import { Sandbox } from "./support/sandbox.ts";
import { startServer } from "./support/server.ts";
import { keysFor, Typist } from "./support/story.ts";

const AGENT = "repo.read,source.push,hub.create-pr,hub.comment,hub.session";
const PROMPT = "document how to set up agents with their own ssh key on db7.internal";
const BRANCH = "claude/agent-keys";

Deno.test("the walkthrough", async (t) => {
  using box = new Sandbox();
  const keys = await keysFor(box, "hub", "claude", "codex", "ci", "linter", "reviewer");
  const key = (name) => `--key ${keys[name].path}`;
  const host = new Typist(box);
  const [claude, codex, ci, reviewer] = ["work", "codex", "ci", "reviewer"].map((cwd) =>
    new Typist(box, cwd)
  );
  await using server = await startServer(box);
  const served = (ref) => box.open("project").refs.get(ref);
  const urlWith = (token) => server.url.replace("://", `://git:${token}@`) + "/project";
  const urlFor = async (name, capabilities = "repo.read,source.push") =>
    urlWith(
      await host.does(
        `waymark credential project ${key(name)} --capability ${capabilities} --ttl 3600`,
      ),
    );
  const sessionRef = () => `refs/hub/session/${session}`;
  let session, pull, head;

  /** Commits, records what was produced, and pushes the branch with its session. */
  async function deliver(agent, name, file) {
    head = box.commit(agent.cwd, `Document ${file}\n\nSession: ${session}`, {
      [file]: `${file}\n`,
    });
    await agent.does(
      `waymark session produce project ${key(name)} --session ${session} --commit ${
        head.slice(0, 8)
      } --ref refs/heads/${BRANCH}`,
    );
    await agent.does(`git push origin ${BRANCH} ${sessionRef()}:${sessionRef()}`);
  }
  const check = (name) =>
    `waymark pr check project ${
      key(name)
    } --pr ${pull} --head sha1:${head} --name test --status success`;
  const approve = () =>
    `waymark pr review project ${
      key("reviewer")
    } --pr ${pull} --decision approve --head sha1:${head}`;
  const merge = () => `waymark pr merge project ${key("hub")} --pr ${pull}`;

  const steps = {
    async "1. the operator makes a repository, its identity and its rules"() {
      await host.does("waymark init project");
      match(await host.does(`waymark hub init project ${key("hub")}`), /SHA256:/);
      await host.does(
        `waymark hub policy set project ${
          key("hub")
        } --protect main --approvals 1 --check test --require-provenance`,
      );
    },

    async "2. each key is granted its task"() {
      const grants = {
        claude: AGENT,
        codex: AGENT,
        ci: "repo.read,hub.check:test",
        linter: "repo.read,hub.check:lint",
        reviewer: "repo.read,hub.comment,hub.review,hub.approve",
      };
      for (const [name, capabilities] of Object.entries(grants)) {
        await host.does(
          `waymark hub grant project ${key("hub")} --subject ${
            keys[name].publicPath
          } --capability ${capabilities} --expires-in 7776000`,
        );
      }
      const members = await host.does("waymark hub members project");
      for (const { fingerprint } of Object.values(keys)) ok(members.includes(fingerprint));
    },

    async "3. the agent's sandbox is prepared"() {
      await host.does(`git clone ${await urlFor("claude")} work`);
      await claude.does(`waymark session enable --root . ${key("claude")} --agent claude project`);
      equal(box.git("work", "config", "commit.gpgsign"), "true");
    },

    async "4. the agent learns its rights, and opens a session"() {
      const { member, branches } = await host.reads(
        `waymark hub whoami --root . ${key("claude")} project`,
      );
      deepEqual([member, branches["refs/heads/main"].push], [true, "refused"]);
      session = await host.does(
        `waymark session open project ${
          key("claude")
        } --agent claude-code --model claude-fable-5 --prompt "${PROMPT}"`,
      );
    },

    async "a commit with no trailer is refused"() {
      await claude.does("git switch -c untraced");
      box.commit("work", "Say nothing of a session", { "stray.md": "stray\n" });
      await claude.isRefused("git push origin untraced", /Session:/);
      equal(served("refs/heads/untraced"), null);
    },

    async "5. one push carries the branch and its provenance"() {
      await claude.does(`git switch --orphan ${BRANCH}`);
      await deliver(claude, "claude", "agents.md");
      equal(served(`refs/heads/${BRANCH}`), head);
      match(box.git("project", "cat-file", "commit", head), /BEGIN SSH SIGNATURE/);
      pull = await claude.does(
        `waymark pr open project ${
          key("claude")
        } --title "Agent keys" --base main --head ${BRANCH}`,
      );
    },

    async "6. CI signs its check, and no other key can"() {
      await host.does(`git clone ${await urlFor("ci", "repo.read")} ci`);
      await ci.isRefused(check("linter"), /hub\.check:test/);
      await ci.does(check("ci"));
    },

    async "with no approval, neither a merge nor a push moves main"() {
      await host.isRefused(merge(), /approval/);
      await claude.isRefused(`git push origin ${BRANCH}:main`, /hub\.merge|approval/);
      equal(served("refs/heads/main"), null);
    },

    async "an approval goes stale when the head moves"() {
      await host.does(`git clone ${await urlFor("reviewer", "repo.read")} reviewer`);
      await reviewer.does(approve());
      await deliver(claude, "claude", "rotation.md");
      await claude.does(`waymark pr update project ${key("claude")} --pr ${pull} --head ${BRANCH}`);
      await ci.does(`waymark hub sync ${key("ci")}`);
      await ci.does(check("ci"));
      await host.isRefused(merge(), /approval/);
    },

    async "7. the reviewer approves the head, and the operator merges"() {
      await reviewer.does(`waymark hub sync ${key("reviewer")}`);
      await reviewer.does(approve());
      equal(await host.does(merge()), head);
      equal(served("refs/heads/main"), head);
      equal((await host.reads(`waymark pr show project ${pull}`)).state, "merged");
    },

    async "8. another agent finds the session by its branch, and carries it on"() {
      await host.does(`git clone --branch ${BRANCH} ${await urlFor("codex")} codex`);
      const found = await codex.reads(`waymark session show project --branch ${BRANCH}`);
      deepEqual([found.session, found.prompts[0].prompt], [session, PROMPT]);
      await deliver(codex, "codex", "codex.md");
      const { events } = await host.reads(`waymark session show project ${session}`);
      deepEqual(
        events.slice(-2).map(({ type, signer }) => [type, signer]),
        ["session.resumed", "session.produced"].map((type) => [type, keys.codex.fingerprint]),
      );
    },

    async "a credential for another host is refused"() {
      const input = "protocol=https\nhost=mirror.example.com\npath=project\n\n";
      const args = ["credential-helper", "get", "--key", keys.codex.path];
      const { stdout, stderr } = await box.waymark(".", args, { input });
      const [, token] = /^password=(.+)$/m.exec(stdout) ?? [];
      ok(token, stderr);
      await host.isRefused(`git ls-remote ${urlWith(token)}`, /another host/);
    },

    async "9. a prompt is redacted everywhere"() {
      const { events } = await host.reads(`waymark session show project ${session}`);
      const { id } = events.find(({ type }) => type === "session.prompted");
      await host.does(
        `waymark session redact project ${
          key("hub")
        } --session ${session} --target ${id} --reason leaked`,
      );
      for (const [agent, name] of [[claude, "claude"], [codex, "codex"]]) {
        ok(await holdsText(box, agent.cwd, "db7.internal"));
        await agent.does(`waymark hub sync ${key(name)}`);
        await agent.does("git fetch");
      }
      for (const cwd of ["project", "work", "codex"]) {
        ok(!await holdsText(box, cwd, "db7.internal"), cwd);
      }
    },

    async "a leaked key is revoked, with its credentials and all that it signed"() {
      await host.does(
        `waymark hub revoke project ${
          key("hub")
        } --subject ${keys.claude.fingerprint} --reason compromised`,
      );
      await claude.isRefused("git fetch", /revoked/);
      await claude.isRefused(
        `waymark pr comment ${pull} ${key("claude")} --body "still here"`,
        /revoked/,
      );
      const { commits } = await host.reads(`waymark session show project ${session}`);
      deepEqual(commits, [head], "only what codex produced still counts");
      await codex.does("git fetch");
      await host.does("waymark fsck project");
    },
  };
  for (const [name, step] of Object.entries(steps)) if (!await t.step(name, step)) break;
});
