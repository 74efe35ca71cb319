/** Two agents, one session, a redaction and a change of host: nothing but git objects carries over. */
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { holdsText } from "./support/points.ts";
import { Sandbox } from "./support/sandbox.ts";
import { eventually, startServer, withCredential } from "./support/server.ts";
import { keysFor, Typist } from "./support/story.ts";

const AGENT = "repo.read,source.push,hub.create-pr,hub.session";
const BRANCH = "agent-keys";
const SECRET = "db7.internal";

Deno.test("a repository outlives its host", async (t) => {
  using box = new Sandbox();
  const keys = await keysFor(box, "operator", "claude", "claude-2", "codex");
  const key = (name) => `--key ${keys[name].path}`;
  const [top, host, claude, codex, operator] = [".", "old", "claude", "codex", "operator"]
    .map((cwd) => new Typist(box, cwd));
  Deno.mkdirSync(box.path("old"));
  await using server = await startServer(box, { root: "old" });
  let repoId, session, pull, first, second, before;

  const grant = (name, expiresIn) =>
    operator.does(
      `waymark hub grant ${key("operator")} --subject ${
        keys[name].publicPath
      } --capability ${AGENT} --expires-in ${expiresIn}`,
    );
  async function clone(name, from = host, url = server.url, folder = name) {
    const token = await from.does(
      `waymark credential project ${key(name)} --capability repo.read,source.push`,
    );
    await top.does(`git clone ${withCredential(url, token)}/project ${folder}`);
    return await new Typist(box, folder).does(
      `waymark hub enable --sessions --repo-id ${repoId} ${key(name)}`,
    );
  }
  /** Who instructed what, which key did the work, what it produced, and what was redacted. */
  const account = async (at) => ({
    members: await at.reads("waymark hub members project --json"),
    rules: await at.reads("waymark hub policy show project --json"),
    session: await at.reads(`waymark session show project ${session}`),
    pull: await at.reads(`waymark pr show project ${pull}`),
    main: await at.does("git -C project rev-parse main"),
  });

  const steps = {
    async "the operator admits two agents, and requires provenance"() {
      await host.does("waymark init project");
      [repoId] = /SHA256:\S{43}/.exec(
        await host.does(`waymark hub init project ${key("operator")}`),
      );
      await clone("operator");
      box.commit("operator", "Start", { "README.md": "project\n" });
      await operator.does("git push origin HEAD:main");
      await operator.does(
        `waymark hub policy set ${
          key("operator")
        } --protect main --approvals 1 --require-provenance`,
      );
      await grant("claude", "90d");
      await grant("codex", "90d");
    },

    async "one push moves claude's session and its branch"() {
      await clone("claude");
      const here = `${key("claude")} --no-push`;
      session = await claude.does(
        `waymark session open ${here} --agent claude-code --model claude-fable-5 --prompt "document agent keys"`,
      );
      await claude.does(
        `waymark session prompt ${here} --session ${session} --prompt "try them on ${SECRET}"`,
      );
      await claude.does(`git switch -c ${BRANCH}`);
      first = box.commit("claude", `Document keys\n\nSession: ${session}`, {
        "agents.md": "keys\n",
      });
      await claude.does(
        `waymark session produce ${here} --session ${session} --commit HEAD --ref ${BRANCH}`,
      );
      await claude.isRefused(`git push origin ${BRANCH}`, /session/i);
      await claude.does(`git push origin ${BRANCH} refs/hub/session/${session}`);
    },

    async "codex resumes the abandoned session, and its work is merged"() {
      await clone("codex");
      await codex.does(`git switch ${BRANCH}`);
      await codex.does(`waymark session resume ${key("codex")} --session ${session}`);
      second = box.commit("codex", `Finish\n\nSession: ${session}`, {
        "agents.md": "keys, in full\n",
      });
      await codex.does(
        `waymark session produce ${
          key("codex")
        } --session ${session} --commit HEAD --ref ${BRANCH}`,
      );
      await codex.does(`git push origin ${BRANCH}`);
      pull = await codex.does(
        `waymark pr open ${key("codex")} --title "Agent keys" --head ${BRANCH}`,
      );
      const transcript = box.write("transcript.jsonl", `{"said":"connected to ${SECRET}"}\n`);
      await codex.does(
        `waymark session close ${key("codex")} --session ${session} --transcript ${transcript}`,
      );
      await codex.does(`waymark hub sync ${key("codex")} --transcripts`);

      await operator.does(`waymark pr review ${key("operator")} --pr ${pull} --decision approve`);
      equal(await operator.does(`waymark pr merge ${key("operator")} --pr ${pull}`), second);
      equal(await host.does("git -C project rev-parse main"), second);
    },

    async "one key is rotated, and the other's grant runs out"() {
      await grant("claude-2", "90d");
      await operator.does(
        `waymark hub revoke ${
          key("operator")
        } --subject ${keys.claude.fingerprint} --reason rotated`,
      );
      await grant("codex", "1");
      const whoami = `waymark hub whoami project ${key("codex")}`;
      await eventually("the grant to expire", async () => !(await host.reads(whoami)).member);
      await codex.isRefused("git fetch", /expired/);
      await claude.isRefused("git fetch", /revoked/);
    },

    async "a redaction deletes the prompt and the transcript on every replica that syncs"() {
      await claude.does(`waymark hub sync ${key("claude-2")} --transcripts`);
      await operator.does(`waymark hub sync ${key("operator")}`);
      const { events } = await operator.reads(`waymark session show ${session}`);
      const last = (wanted) => events.findLast(({ type }) => type === wanted).id;
      for (const target of [last("session.prompted"), last("session.closed")]) {
        await operator.does(
          `waymark session redact ${
            key("operator")
          } --session ${session} --target ${target} --reason leaked`,
        );
      }
      ok(await holdsText(box, "claude", `connected to ${SECRET}`));
      await claude.does(`waymark hub sync ${key("claude-2")}`);
      for (const cwd of ["old/project", "operator", "claude"]) {
        ok(!await holdsText(box, cwd, SECRET), cwd);
      }
      await operator.does("git pull");
      before = await account(host);
    },

    async "the server is deleted, and all is rebuilt from one replica"() {
      await server.stop();
      for (const gone of ["old", "claude", "codex"]) {
        Deno.removeSync(box.path(gone), { recursive: true });
      }
      await top.does(
        `waymark hub enable operator --root new --as project --sessions --repo-id ${repoId}`,
      );
      const rebuilt = new Typist(box, "new/project");
      await rebuilt.does(
        "git fetch origin refs/remotes/origin/*:refs/heads/* ^refs/remotes/origin/HEAD",
      );
      await rebuilt.does("git remote remove origin");
      Deno.removeSync(box.path("operator"), { recursive: true });

      const newHost = new Typist(box, "new");
      const after = await account(newHost);
      deepEqual(after, before);
      deepEqual(after.session.commits, [first, second]);
      deepEqual(after.session.prompts.map(({ prompt }) => prompt), ["document agent keys"]);
      deepEqual([after.session.redacted.length, after.pull.state], [2, "merged"]);
      const produced = after.session.events.filter(({ type }) => type === "session.produced");
      deepEqual(produced.map(({ signer }) => signer), [
        keys.claude.fingerprint,
        keys.codex.fingerprint,
      ]);
      for (const check of ["waymark fsck", "git fsck", "git gc"]) await rebuilt.does(check);

      await using moved = await startServer(box, { root: "new" });
      match(await clone("claude-2", newHost, moved.url), /\(a hub, with sessions\)/);
      const newcomer = new Typist(box, "claude-2");
      deepEqual(await newcomer.reads(`waymark session show ${session}`), before.session);
      match(await newcomer.does(`waymark why ${first}`), /document agent keys/);
      for (const cwd of ["new/project", "claude-2"]) ok(!await holdsText(box, cwd, SECRET), cwd);
    },
  };
  for (const [name, step] of Object.entries(steps)) if (!await t.step(name, step)) break;
});
