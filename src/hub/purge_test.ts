import { deepEqual, equal, notEqual, rejects } from "node:assert/strict";
import { HubWriter } from "../../tests/support/hub.ts";
import { holdsText } from "../../tests/support/points.ts";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { encode } from "../bytes.ts";
import { readCommit, writeCommit } from "../git/commit.ts";
import { FILE_MODE, readTree, writeTree } from "../git/tree.ts";
import { writeNote } from "./memory/note.ts";
import { CUT_SHORT, MEMORY_REF } from "./names.ts";
import { purgeRedacted } from "./purge.ts";
import { putTranscript, transcriptSize } from "./transcripts.ts";

const SECRET = "build7.internal.example.com";

async function start(box: Sandbox) {
  box.init("repo");
  box.commit("repo", "Start");
  const w = await HubWriter.create(box, "repo");
  const ref = w.newRef("session");
  await w.write(ref, "operator", { type: "session.opened", agent: {} });
  return { w, ref };
}

for (const packed of [false, true]) {
  Deno.test(`redacted text leaves ${packed ? "packs" : "loose objects"}, index and memory`, async () => {
    using box = new Sandbox();
    const { w, ref } = await start(box);
    const prompt = await w.write(ref, "operator", { type: "session.prompted", prompt: SECRET });
    const note = await w.write(ref, "operator", { type: "session.produced", note: SECRET });
    for (let n = 0; n < 10; n++) {
      await w.write(ref, "operator", { type: "session.produced", note: `kept ${n}` });
      await writeNote(w.hub);
    }
    if (packed) box.git("repo", "gc", "--quiet");
    equal(await holdsText(box, "repo", SECRET), true);

    await w.redact(ref, "operator", prompt);
    await w.redact(ref, "operator", note);
    await purgeRedacted(w.hub, [ref]);
    equal(await holdsText(box, "repo", SECRET), false);
    equal((await w.hub.memory()).entries.length, 10);
    equal(box.git("repo", "rev-list", "--count", MEMORY_REF), "1");
    box.git("repo", "fsck", "--strict");
    box.git("repo", "gc", "--quiet");
    box.git("repo", "push", "--quiet", box.init("remote", "--bare"), "main");
    equal(await holdsText(box, "repo", SECRET), false);
  });
}

Deno.test("a redacted event takes its transcript along, for good", async () => {
  using box = new Sandbox();
  const { w, ref } = await start(box);
  const stored = await putTranscript(w.repo, [encode(SECRET)]);
  const transcript = { ...stored, media: "text/plain" };
  await w.redact(
    ref,
    "operator",
    await w.write(ref, "operator", { type: "session.closed", transcript }),
  );
  await purgeRedacted(w.hub);
  await rejects(putTranscript(w.repo, [encode(SECRET)]), /was redacted/);
  equal(transcriptSize(w.repo, stored.hash), null);
  equal(await holdsText(box, "repo", SECRET), false);
});

Deno.test("a redacted prompt takes along the transcripts that quote it, and no other", async () => {
  using box = new Sandbox();
  const { w, ref } = await start(box);
  const prompt = `Log in to\n"${SECRET}"`;
  const said = { type: "session.prompted", prompt: prompt + CUT_SHORT } as const;
  const target = await w.write(ref, "operator", said);
  // The padding lays a quote across two reads.
  const padded = ".".repeat(64 * 1024 - 10) + prompt;
  const hashes = [];
  for (const text of [JSON.stringify({ prompt: `${prompt} now` }), padded, "Log in to"]) {
    const transcript = { ...await putTranscript(w.repo, [encode(text)]), media: "text/plain" };
    await w.write(ref, "operator", { type: "session.closed", transcript });
    hashes.push(transcript.hash);
  }
  await w.redact(ref, "operator", target);
  await purgeRedacted(w.hub);
  deepEqual(hashes.map((hash) => transcriptSize(w.repo, hash)), [null, null, 9]);
});

Deno.test("a payload stays if source history has the same blob", async () => {
  using box = new Sandbox();
  const { w, ref } = await start(box);
  const prompt = await w.write(ref, "operator", { type: "session.prompted", prompt: SECRET });
  const { blob } = await w.record(ref, prompt);
  box.commit("repo", "Keep a copy", { "event.json": `${box.git("repo", "show", blob!)}\n` });
  await w.redact(ref, "operator", prompt);
  deepEqual(await purgeRedacted(w.hub, [ref]), [blob]);
  deepEqual((await w.hub.sessions()).items.map(({ title }) => title), [""]);
  box.git("repo", "fsck", "--strict");
});

Deno.test("a tombstone cannot be turned on the blobs of another log", async () => {
  using box = new Sandbox();
  const { w, ref } = await start(box);
  const { objects } = w.repo;
  const other = w.newRef("task");
  const victims = [
    await w.revoke("codex", "compromised"),
    await w.write(other, "operator", { type: "task.opened", title: "Kept" }),
  ].flatMap((commit) => readTree(objects, readCommit(objects, commit).tree).map(({ id }) => id));

  for (const id of victims) {
    const tip = w.repo.refs.get(ref)!;
    const tree = writeTree(objects, [{ mode: FILE_MODE, name: "event.json", id }]);
    const decoy = writeCommit(objects, { ...readCommit(objects, tip), tree, parents: [tip] });
    await w.redact(ref, "operator", w.point(ref, decoy));
  }
  await purgeRedacted(w.hub);
  for (const id of victims) notEqual(objects.find(id), undefined);
  deepEqual(await w.hub.redactions(), []);
});
