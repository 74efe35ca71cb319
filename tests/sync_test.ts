/** Sync through the command line, in the repositories that people really have. */
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { keyOf } from "./support/hub.ts";
import { writeTestKey } from "./support/keys.ts";
import { holdsText } from "./support/points.ts";
import { gitHttpBackend, listen } from "./support/remotes.ts";
import { Peer } from "./support/replicas.ts";
import { Sandbox } from "./support/sandbox.ts";
import { credentialFor, serveInProcess, withCredential } from "./support/server.ts";
import { Typist } from "./support/story.ts";
import { tools } from "./support/tools.ts";

const CLONES = {
  "a shallow, partial clone": { clone: "--depth 1 --filter=blob:none" },
  "a mirror": { clone: "--mirror" },
  "a linked worktree with spaces and accents": { worktree: "côté b" },
  "a SHA-256 reftable clone": {
    init: ["--object-format=sha256"],
    clone: "--ref-format=reftable",
    newGit: true,
  },
};

/** A repository with an identity and two commits, and the URL that it is served at. */
async function origin(box, stack, over, init = []) {
  const served = await Peer.found(box, "project", "--bare", ...init);
  box.git("project", "config", "uploadpack.allowFilter", "true");
  box.init("code", ...init);
  for (const text of ["one", "two"]) box.commit("code", text, { "file.txt": text });
  box.git("code", "push", "-q", "../project", "main");
  box.env.WAYMARK_KEY = (await writeTestKey(box.root, "operator")).path;
  if (over === "a forge") {
    return {
      served,
      url: `${stack.use(listen((request) => gitHttpBackend(box, request))).url}/project`,
    };
  }
  const credential = await credentialFor(served.replica().hub, await keyOf("operator"));
  return {
    served,
    url: withCredential(`${stack.use(serveInProcess(box)).url}/project`, credential),
  };
}

for (const over of ["a hub", "a forge"]) {
  for (const [name, { init, clone = "", worktree, newGit }] of Object.entries(CLONES)) {
    Deno.test(
      `${name} claims, redacts and syncs over ${over}`,
      { ignore: newGit && !tools.newGit },
      async () => {
        using box = new Sandbox({ newGit });
        await using stack = new AsyncDisposableStack();
        const { served, url } = await origin(box, stack, over, init);
        await new Typist(box).does(`git clone ${clone} ${url} work`);
        if (worktree) {
          await new Typist(box, "work").does(`git worktree add -b other "../${worktree}"`);
        }
        const user = new Typist(box, worktree ?? "work");
        const [wanted, leaky] = [
          await served.open("task"),
          await served.open("task", "db7.internal"),
        ];

        await user.does("waymark hub enable --yes");
        await user.does("waymark task next");
        ok((await served.state(wanted)).claim);
        await user.does(
          `waymark task redact ${leaky.split("/").at(-1)} --target ${served.refs()[leaky]}`,
        );
        equal(await user.does("waymark hub sync"), "origin: up to date");
        deepEqual(new Peer(box, "work").refs(), served.refs());
        await user.does("git fetch");
        ok(!await holdsText(box, "work", "db7.internal"));
      },
    );
  }
}

Deno.test("a sync that brings a session's redaction also takes it out of the Points", async () => {
  using box = new Sandbox();
  await using stack = new AsyncDisposableStack();
  const { url } = await origin(box, stack, "a hub");
  const [author, teammate] = ["author", "teammate"].map((cwd) => new Typist(box, cwd));
  for (const { cwd } of [author, teammate]) {
    await new Typist(box).does(`git clone ${url} ${cwd}`);
    await new Typist(box, cwd).does("waymark hub enable --sessions --yes");
  }
  const prompt = "connect to db7.internal";
  const talk = box.write(
    "talk.jsonl",
    `${JSON.stringify({ id: "1", role: "user", content: prompt })}\n`,
  );
  const point = await author.does(`waymark point save --session ${talk} --title Talk`);
  const session = await author.does(`waymark session open --prompt "${prompt}"`);
  await author.does(`waymark session produce --session ${session} --commit HEAD --point ${point}`);
  await author.does("waymark point push");
  await teammate.does("waymark point fetch");
  await teammate.does("waymark hub sync");

  const { events } = await author.reads(`waymark session show ${session}`);
  const { id } = events.find(({ type }) => type === "session.prompted");
  await author.does(`waymark session redact --session ${session} --target ${id}`);
  await author.does("waymark point redact --push");
  match(await teammate.does("waymark hub sync"), /1 fetched/);
  for (const cwd of ["project", "author", "teammate"]) {
    ok(!await holdsText(box, cwd, "db7.internal"), cwd);
  }
});

Deno.test("a clone that sends no sessions still sends a redaction, and says what it keeps", async () => {
  using box = new Sandbox();
  await using stack = new AsyncDisposableStack();
  const { served, url } = await origin(box, stack, "a hub");
  const writer = await served.writer();
  const ref = await served.open("session");
  const session = ref.split("/").at(-1)!;
  const say = (prompt: string) => writer.write(ref, "claude", { type: "session.prompted", prompt });
  const [first, second, third] = [
    await say("db7.internal"),
    await say("db8.internal"),
    await say("x"),
  ];
  await writer.write(ref, "claude", { type: "decision.requested", question: "Go on?" });
  await new Typist(box).does(`git clone ${url} work`);
  const janitor = new Typist(box, "work");
  const redact = (target: string) => ["session", "redact", session, "--target", target];

  await box.ok("work", ...redact(first));
  ok(!await holdsText(box, "project", "db7.internal"));
  await box.ok("work", ...redact(second), "--no-push");
  deepEqual((await janitor.reads("waymark hub status --json"))[0].unpushed, [ref]);
  await janitor.does("waymark hub sync");
  ok(!await holdsText(box, "project", "db8.internal"));

  const [{ id }] = await janitor.reads("waymark session decisions");
  const answer = ["session", "answer", "--decision", id, "--chose", "ask wintermute"];
  for (const args of [answer, redact(third)]) {
    match((await box.waymark("work", args)).stderr, /not on origin.*hub sync --sessions/);
  }
  await janitor.does("waymark hub sync");
  ok(!await holdsText(box, "project", "wintermute"));
});

Deno.test("a clone that is not enabled does not pass its defaults off as the remote's", async () => {
  using box = new Sandbox();
  await using stack = new AsyncDisposableStack();
  await origin(box, stack, "a forge");
  box.git(".", "clone", "-q", "project", "work");
  for (const args of [["pr", "list"], ["hub", "whoami"], ["hub", "policy", "show"]]) {
    match((await box.waymark("work", args)).stderr, /no hub identity.*hub enable/);
  }
});
