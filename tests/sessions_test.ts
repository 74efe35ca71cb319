/** Sessions, decisions and memory through the command line. */
import { deepEqual, equal, match, ok } from "node:assert/strict";
import { HubWriter } from "./support/hub.ts";
import { writeTestKey } from "./support/keys.ts";
import { holdsText, Talker } from "./support/points.ts";
import { Sandbox } from "./support/sandbox.ts";
import { fakeToken } from "./support/secrets.ts";

const AGENT = ["repo.read", "hub.session"];

async function start(box: Sandbox) {
  box.init("work");
  const commit = box.commit("work", "Start", { "CLAUDE.md": "Be brief.\n" });
  const w = await HubWriter.create(box, "work", {
    claude: AGENT,
    codex: AGENT,
    reviewer: ["hub.approve"],
  });
  for (const name of ["operator", "claude", "codex", "reviewer", "stranger"]) {
    await writeTestKey(box.root, name);
  }
  const as = (name: string, ...args: string[]) => box.ok("work", ...args, "--key", box.path(name));
  const tryAs = (name: string, ...args: string[]) =>
    box.waymark("work", [...args, "--key", box.path(name)]);
  const show = async (...args: string[]) =>
    JSON.parse(await box.ok("work", "session", "show", ...args));
  return { w, commit, as, tryAs, show };
}

Deno.test("one agent works, a person decides, and another agent takes over", async () => {
  using box = new Sandbox();
  const { commit, as, show } = await start(box);
  const session = await as(
    "claude",
    "session",
    "open",
    "--prompt",
    "Add retries",
    "--agent",
    "claude-code",
    "--instructions",
    "CLAUDE.md",
  );
  await as("claude", "session", "plan", session.slice(0, 13), "--plan", "Back off");
  const decision = await as(
    "claude",
    "session",
    "ask",
    "--session",
    session,
    "--question",
    "How often?",
    "--option",
    "3,5",
  );
  equal(JSON.parse(await box.ok("work", "session", "decisions"))[0].id, decision);
  equal(
    await as("reviewer", "session", "answer", "--decision", decision, "--chose", "5"),
    `Answered ${decision}: 5`,
  );

  // The spelling of git+: the repository by name, and the session as a flag.
  const record = await as(
    "codex",
    "session",
    "produce",
    "work",
    "--root",
    "..",
    "--session",
    session,
    "--commit",
    `sha1:${commit.slice(0, 8)}`,
    "--ref",
    "main",
    "--note",
    "gotcha: the clock drifts",
    "--input-tokens",
    "10",
    "--output-tokens",
    "2",
  );
  equal(record, box.git("work", "rev-parse", `refs/hub/session/${session}`));
  await as("codex", "session", "close", session, "--summary", "Done");

  const shown = await show("--branch", "main");
  deepEqual(shown.events.map(({ type }: { type: string }) => type), [
    "session.opened",
    "session.prompted",
    "session.planned",
    "decision.requested",
    "decision.resolved",
    "session.resumed",
    "session.produced",
    "session.closed",
  ]);
  deepEqual([shown.commits, shown.refs], [[commit], ["refs/heads/main"]]);
  equal(shown.instructions, box.git("work", "rev-parse", "HEAD:CLAUDE.md"));
  deepEqual(shown.usage, { inputTokens: 10, outputTokens: 2 });
  equal(shown.decisions[0].answer.instruction, true);
  equal(
    JSON.parse(await box.ok("work", "session", "list", "--commit", "HEAD"))[0].session,
    session,
  );
  const signed = await box.ok("work", "session", "list", "--signer", shown.author.slice(0, 13));
  equal(JSON.parse(signed)[0].session, session);

  const memory = await box.ok("work", "memory", "distill");
  match(memory, /- decision: How often\? → 5\n.*\n- gotcha: the clock drifts\n/);
  equal(await box.ok("work", "session", "memory"), memory);
  match(await box.ok("work", "memory", "show", "--framed"), /^<waymark-data [^]*<\/waymark-data>$/);
  box.git("work", "fsck", "--strict");
});

Deno.test("a refused write leaves nothing, and says why on stderr alone", async () => {
  using box = new Sandbox();
  const { as, tryAs } = await start(box);
  const session = await as("claude", "session", "open");
  const before = [box.git("work", "for-each-ref"), box.git("work", "count-objects")];
  const cases: [string, string[], number, RegExp][] = [
    ["stranger", ["session", "open", "--prompt", "x"], 3, /not a member/],
    ["stranger", ["task", "open", "--title", "x"], 3, /not a member/],
    ["reviewer", ["session", "prompt", session, "--prompt", "x"], 3, /hub.session/],
    ["claude", ["session", "open", "--prompt", `use ${fakeToken()}`], 3, /prompt/],
    ["claude", ["session", "open", "--prompt", " "], 2, /prompt is empty/],
    ["claude", ["session", "produce", session, "--commit", "abc1234"], 1, /names no commit/],
    ["claude", ["session", "redact", session, "--target", "0"], 3, /hub.redact/],
    ["claude", ["session", "show", "ffff"], 1, /no session/],
  ];
  for (const [name, args, code, message] of cases) {
    const ran = await tryAs(name, ...args);
    deepEqual([ran.code, ran.stdout], [code, ""], ran.stderr);
    match(ran.stderr, message);
    ok(!ran.stderr.includes(fakeToken()) && !ran.stderr.includes("    at "));
  }
  deepEqual([box.git("work", "for-each-ref"), box.git("work", "count-objects")], before);
});

Deno.test("a transcript is kept masked and outside git, until its event is redacted", async () => {
  using box = new Sandbox();
  const { as, tryAs, show } = await start(box);
  const session = await as("claude", "session", "open");
  const file = box.write("talk.jsonl", `{"text":"hello there"}\n{"env":"TOKEN=${fakeToken()}"}`);
  const closed = await as("claude", "session", "close", session, "--transcript", file);
  const lines = (await box.ok("work", "session", "transcript", session)).split("\n");
  deepEqual(lines.map((line) => Object.keys(JSON.parse(line))), [["text"], ["env"]]);
  equal(await holdsText(box, "work", fakeToken()), false);
  equal((await show(session)).transcripts[0].media, "application/jsonl");

  const utf16 = Uint8Array.from(
    `TOKEN=${fakeToken()}`.replace(/./g, "$&\0"),
    (c) => c.charCodeAt(0),
  );
  const unreadable = await tryAs(
    "claude",
    "session",
    "close",
    session,
    "--transcript",
    box.write("wide", utf16),
  );
  match(unreadable.stderr, /not UTF-8 text/);

  await as("operator", "session", "redact", session, "--target", closed);
  equal(await holdsText(box, "work", "hello there"), false);
  equal(
    (await tryAs(
      "stranger",
      "session",
      "close",
      session,
      "--transcript",
      box.write("x", "unwanted"),
    )).code,
    3,
  );
  equal(await holdsText(box, "work", "unwanted"), false);
});

Deno.test("a redacted prompt leaves the session's Points too, even where it was cut short", async () => {
  using box = new Sandbox();
  const { as, show } = await start(box);
  const [head, tail] = ["deploy to build7", "as root on vault9"];
  const talker = new Talker(box, "work");
  talker.say(`${head} ${tail}`);
  const point = await box.ok(
    "work",
    "point",
    "save",
    "--session",
    talker.path,
    "--title",
    "Deploy",
  );
  const session = await as("claude", "session", "open", "--prompt", `${head}\n[cut short]`);
  await as("claude", "session", "produce", session, "--point", point);

  const [{ id }] = (await show(session)).prompts;
  equal(
    await as("operator", "session", "redact", session, "--target", id, "--reason", "leaked"),
    `Redacted ${id}`,
  );
  deepEqual([await holdsText(box, "work", head), await holdsText(box, "work", tail)], [
    false,
    false,
  ]);
  deepEqual((await show(session)).events.map(({ status }: { status: string }) => status), [
    "accepted",
    "redacted",
    "accepted",
    "accepted",
  ]);
});

Deno.test("--point takes a Point's names, and no commit of the code", async () => {
  using box = new Sandbox();
  const { as, tryAs, show } = await start(box);
  box.git("work", "branch", "master", box.commit("work", "Code"));
  const { point } = await new Talker(box, "work").say("Add a retry").save();
  const session = await as("claude", "session", "open");
  await as("claude", "session", "produce", session, "--point", "master");
  deepEqual((await show(session)).points, [point]);
  const ran = await tryAs("claude", "session", "close", session, "--point", "HEAD");
  equal(ran.code, 1);
  match(ran.stderr, /is not a Point/);
});

Deno.test("a redaction that cannot reach a Point still happens, then fails and lists it", async () => {
  using box = new Sandbox();
  const { as, tryAs, show } = await start(box);
  const session = await as("claude", "session", "open", "--prompt", "deploy to build7");
  await as("claude", "session", "produce", session, "--point", "a".repeat(40));
  const [{ id }] = (await show(session)).prompts;
  const ran = await tryAs("operator", "session", "redact", session, "--target", id);
  equal(ran.code, 1);
  match(ran.stderr, /may remain in these Points: aaaaaaa/);
  equal(await holdsText(box, "work", "build7"), false);
});

Deno.test("./ names the instructions of this folder, and a listing takes no range", async () => {
  using box = new Sandbox();
  const { tryAs, show } = await start(box);
  box.commit("work", "More", { "api/CLAUDE.md": "Be exact.\n" });
  const paths = {
    "./CLAUDE.md": "api/CLAUDE.md",
    "../CLAUDE.md": "CLAUDE.md",
    "CLAUDE.md": "CLAUDE.md",
  };
  for (const [typed, meant] of Object.entries(paths)) {
    const flags = ["--instructions", typed, "--key", box.path("claude")];
    const { instructions } = await show(await box.ok("work/api", "session", "open", ...flags));
    equal(instructions, box.git("work", "rev-parse", `HEAD:${meant}`).trim());
  }
  equal((await tryAs("claude", "session", "list", "--commit", "HEAD..HEAD")).code, 2);
});
