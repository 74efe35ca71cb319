/** One story of `hub sync`, told over each kind of remote. */
import { deepEqual, equal, ok } from "node:assert/strict";
import { keyOf } from "../../../tests/support/hub.ts";
import { holdsText } from "../../../tests/support/points.ts";
import { sshAlias, startGitea } from "../../../tests/support/remotes.ts";
import { Peer } from "../../../tests/support/replicas.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { credentialFor, serveInProcess, withCredential } from "../../../tests/support/server.ts";
import { tools } from "../../../tests/support/tools.ts";
import { parseLogRef } from "../../hub/names.ts";
import { fetchRecord } from "../../sync/upstream.ts";

const bare = (box) => box.init("remote", "--bare");

const REMOTES = [
  { name: "a bare repository", serve: bare },
  {
    name: "SSH",
    ignore: !tools.sshd,
    serve: async (box) => (await sshAlias(box, "vm"), `vm:${bare(box)}`),
  },
  {
    name: "a hub",
    isHub: true,
    serve: (
      box,
      stack,
    ) => (bare(box), `${stack.use(serveInProcess(box, { open: true })).url}/remote`),
  },
  {
    name: "Gitea",
    ignore: !tools.gitea,
    serve: async (box, stack) => stack.use(await startGitea(box)).url,
  },
];

const moved = ({ fetched, joined, pushed, problems }) => {
  deepEqual(problems, []);
  return Object.entries({ fetched, joined, pushed })
    .flatMap(([what, refs]) => refs.map((ref) => `${what} ${ref}`));
};

for (const { name, serve, ignore, isHub = false } of REMOTES) {
  Deno.test(`hub sync over ${name}`, { ignore }, async (t) => {
    using box = new Sandbox();
    await using stack = new AsyncDisposableStack();
    const url = await serve(box, stack);
    const a = await Peer.found(box, "a");
    const [task, session] = [await a.open("task"), await a.open("session")];
    const prompt = { type: "session.prompted", prompt: "connect to db7.internal" };
    await (await a.writer()).write(session, "claude", prompt);
    let b;

    await t.step("the first sync gives an empty remote all but the sessions", async () => {
      equal((await a.enable({ remote: url })).hub, isHub);
      deepEqual((await a.sync()).pushed, ["refs/meta/trust/genesis", "refs/meta/trust/log", task]);
      deepEqual(moved(await a.sync()), []);
      deepEqual(moved(await a.sync({ sessions: true })), [`pushed ${session}`]);
    });

    await t.step("a new replica gets a session only by asking for it", async () => {
      b = await Peer.join(box, "b", url);
      deepEqual(Object.keys(b.refs(["refs/hub/"])), [task]);
      ok(!await fetchRecord(b.replica(), "session", "ffff"));
      ok(await fetchRecord(b.replica(), "session", parseLogRef(session).id.slice(0, 8)));
      deepEqual(b.refs(), a.refs());
    });

    await t.step("a log that has diverged is joined, and its grant comes with it", async () => {
      const writer = await a.writer();
      await writer.grant("triage", ["hub.task"]);
      const ours = await writer.write(task, "triage", { type: "task.reparented", parent: "" });
      const expiresAt = writer.after(3600).toISOString();
      await (await b.writer()).write(task, "codex", { type: "task.claimed", expiresAt });
      await a.sync();
      const both = ["fetched refs/meta/trust/log", `joined ${task}`, `pushed ${task}`];
      deepEqual(moved(await b.sync()), both);
      deepEqual(moved(await a.sync()), [`fetched ${task}`]);
      equal((await (await b.writer()).record(task, ours)).status, "accepted");
      equal((await a.state(task)).claim.expiresAt, expiresAt);
    });

    await t.step(
      "a redaction reaches old replicas and new, and plain git goes on working",
      async () => {
        ok(await holdsText(box, "b", "db7.internal"));
        await a.redact(session);
        await a.sync({ sessions: true });
        deepEqual(moved(await b.sync()), [`fetched ${session}`]);
        const c = await Peer.join(box, "c", url, { sessions: true });
        deepEqual(c.refs(), a.refs());

        const credential = await credentialFor(a.replica().hub, await keyOf("operator"));
        const origin = isHub ? withCredential(url, credential) : url;
        box.commit("a", "code", { "file.txt": "text" });
        const git = async (cwd, ...args) => {
          const { code, stderr } = await box.run(["git", ...args], { cwd });
          equal(code, 0, `git ${args.join(" ")} in ${cwd}: ${stderr}`);
        };
        for (const clone of ["a", "b", "c"]) {
          await git(clone, "remote", "set-url", "origin", origin);
          await git(clone, clone === "a" ? "push" : "pull", "origin", "main");
          for (const args of [["fetch", "--all"], ["gc"], ["fsck"]]) await git(clone, ...args);
          ok(!await holdsText(box, clone, "db7.internal"), clone);
        }
        if (isHub) ok(!await holdsText(box, "remote", "db7.internal"));
      },
    );
  });
}
