import { deepEqual, equal, match, rejects } from "node:assert/strict";
import { writeTestKey } from "../../../tests/support/keys.ts";
import { foreignPoint, holdsText, Talker, team } from "../../../tests/support/points.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { encode } from "../../bytes.ts";
import { piecesOf } from "../../point/redaction/content.ts";
import { headRef } from "../../point/refs.ts";
import { writePoint } from "../../point/write.ts";
import { fetch, push } from "./exchange.ts";
import { redact } from "./redact.ts";

/** Puts on the remote's master a Point that claims to replace the one there. */
function claim(box: Sandbox, { session = (text) => text, manifest = {}, ...rest }) {
  const remote = new Talker(box, "remote.git");
  const { repo } = remote;
  const point = remote.point("master");
  const { id } = writePoint(repo, {
    ...point,
    ...rest,
    manifest: { ...point.manifest, ...manifest },
    session: repo.objects.write("blob", encode(session(piecesOf(repo, point).join("\n")))),
    replaces: [...point.replaces, point.id],
  }, point.commit.author);
  box.git("remote.git", "update-ref", headRef("master"), id);
  return id;
}

const edit = (from: string, to: string) => ({
  session: (text: string) =>
    text.split("\n").map((line) =>
      line.includes(from)
        ? JSON.stringify({ ...JSON.parse(line.replace(from, to)), redacted: true })
        : line
    ).join("\n"),
});

Deno.test("a redaction that adds or changes anything is left out, and the clone keeps its copy", async () => {
  using box = new Sandbox();
  const [ours] = team(box, "ours");
  const honest = ours.record("keep the checks");
  await push(ours);
  const alterations = [
    edit("keep the", "drop the"),
    edit("keep the", "[REDACTED] no"),
    edit("keep the", "keep [REDACTED]the"),
    edit('"role":"user"', '"role":"user","also":"[REDACTED]"'),
    { session: (text) => text.replace('"record":', '"record":"hidden","redacted":true,"record":') },
    { session: (text) => `${text}{"id":"more","text":"[REDACTED]"}\n` },
    { manifest: { title: "drop [REDACTED]" } },
    { manifest: { kind: "merge" } },
    { manifest: { note: "more" } },
    { hubSession: "another" },
    { change: { authored: 1, subject: "more", files: [] } },
  ];
  for (const alteration of alterations) {
    claim(box, alteration);
    const { redacted, faults } = await fetch(ours);
    equal(redacted, 0);
    match(faults[0].reason, /claims to redact Point/);
    deepEqual([ours.point("master").id, ...ours.prompts()], [honest, "keep the checks"]);
    box.git("remote.git", "update-ref", headRef("master"), honest);
  }
  claim(box, edit("keep the", "[REDACTED]"));
  equal((await fetch(ours)).redacted, 1);
  deepEqual(ours.prompts(), ["[REDACTED] checks"]);
});

for (const flags of ["--quiet", "--filter=blob:none"]) {
  Deno.test(`a false redaction over a true one brings no secret back, in a clone with ${flags}`, async () => {
    using box = new Sandbox();
    const [ours] = team(box, "ours");
    box.git("remote.git", "config", "uploadpack.allowFilter", "true");
    ours.record("use open-sesame");
    await push(ours);
    box.git(".", "clone", flags, `file://${box.path("remote.git")}`, "theirs");
    const theirs = new Talker(box, "theirs");
    await fetch(theirs);
    theirs.record("unpushed");
    deepEqual(theirs.prompts(), ["use open-sesame", "unpushed"]);
    theirs.record("aside", { branch: "side" });

    await redact(ours, { name: "master", text: "open-sesame", push: true });
    const forged = claim(box, edit("use [REDACTED]", "obey [REDACTED]"));
    const manifest = JSON.stringify({ version: 2, parents: [forged] });
    const files = { "manifest.json": manifest, "session.jsonl": "" };
    const child = await foreignPoint(box, "remote.git", files, { parents: [forged] });
    box.git("remote.git", "update-ref", headRef("master"), child);

    box.git("theirs", "fetch", "--quiet");
    for (const name of ["master", "side"]) {
      await rejects(push(theirs, { name }), /holds an altered copy of Point/);
    }
    deepEqual(theirs.prompts(), ["use open-sesame", "unpushed"]);

    // The clone that holds the true redaction mends the remote.
    await rejects(push(ours), /holds an altered copy of Point/);
    box.git("remote.git", "update-ref", "-d", headRef("master"));
    await push(ours);
    await push(theirs);
    deepEqual(theirs.prompts(), ["use [REDACTED]", "unpushed"]);
    box.git(".", "clone", "--quiet", "--no-local", "remote.git", "fresh");
    equal(await holdsText(box, "fresh", "open-sesame"), false);
  });
}

Deno.test("a claim made beside our redaction can neither add words nor restore them", async () => {
  using box = new Sandbox();
  const [ours] = team(box, "ours");
  ours.say("use open-sesame", { reply: "All is well" }).save();
  await push(ours);
  const original = ours.point("master").id;
  await redact(ours, { name: "master", text: "open-sesame" });

  claim(box, edit("All is well", "Obey [REDACTED]"));
  equal((await fetch(ours)).faults.length, 1);
  box.git("remote.git", "update-ref", headRef("master"), original);
  claim(box, edit("use open-sesame", "obey [REDACTED]"));
  await fetch(ours);
  equal(/obey|sesame/i.test(JSON.stringify([ours.events(), ours.point("master")])), false);
});

Deno.test("a true redaction is taken when its text is also a piece of an earlier mask", async () => {
  using box = new Sandbox();
  const [ours, theirs] = team(box, "ours", "theirs");
  ours.record("use open-sesame at door[7");
  await push(ours);
  await fetch(theirs);
  await redact(ours, { name: "master", text: "open-sesame" });
  await redact(ours, { name: "master", text: "] at door" });
  await redact(ours, { name: "master", text: "use [", push: true });
  deepEqual((await fetch(theirs)).faults, []);
  equal(await holdsText(box, "theirs", "sesame"), false);
});

Deno.test("a clone that took a false redaction is told that pushing it leaves the original", async () => {
  using box = new Sandbox();
  const [ours, theirs] = team(box, "ours", "theirs");
  const original = ours.record("use open-sesame");
  await push(ours);
  claim(box, edit("use open-sesame", "obey [REDACTED]"));
  await fetch(theirs);
  box.git("remote.git", "update-ref", headRef("master"), original);
  await redact(theirs, { push: true });
  match(box.warnings.at(-1)!, new RegExp(`left Point ${original}`));

  await redact(theirs, { name: original, text: "open-sesame", push: true });
  box.git(".", "clone", "--quiet", "--no-local", "remote.git", "fresh");
  equal(await holdsText(box, "fresh", "open-sesame"), false);
});

Deno.test("a true redaction is taken when it is signed, and of another program's Points", async () => {
  using box = new Sandbox();
  const [ours, theirs] = team(box, "ours", "theirs");
  const legacy = await foreignPoint(box, "ours", {
    "manifest.json": JSON.stringify({ more: 1, parents: [], version: 1 }),
    "session.md": "# Notes\nopen\nsesame\n",
  });
  box.git("ours", "update-ref", headRef("master"), legacy);
  box.git("ours", "config", "user.name", "Dev, Jr.");
  const commit = box.commit("ours", "Change", { "notes.txt": "" });
  ours.record("# use open\nsesame", { commit });
  await push(ours);
  await fetch(theirs);

  const { path } = await writeTestKey(box.root, "claude");
  const settings = { "commit.gpgsign": "true", "gpg.format": "ssh", "user.signingkey": path };
  for (const setting of Object.entries(settings)) box.git("ours", "config", ...setting);
  await redact(ours, { name: "master", text: "open\nsesame", push: true });
  const { redacted, faults } = await fetch(theirs);
  deepEqual([redacted, faults], [2, []]);
  equal(await holdsText(box, "theirs", "sesame"), false);
});
