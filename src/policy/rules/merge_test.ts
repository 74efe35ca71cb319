import { deepEqual } from "node:assert/strict";
import { Doorway, MAIN, TOPIC } from "../../../tests/support/door.ts";
import { POLICY_REF, TRUST_REF } from "../../hub/names.ts";

const REVIEWED = { protected: [MAIN], requiredApprovals: 1, requiredChecks: ["test"] };

function approval(head: string) {
  return { type: "review.submitted", head, decision: "approve" } as const;
}

function check(head: string, status: "success" | "failure" = "success") {
  return { type: "check.completed", head, name: "test", status } as const;
}

function merged(head: string, mergeCommit = head) {
  return { type: "pr.merged", head, mergeCommit } as const;
}

Deno.test("a reviewed branch moves only to a pull request's head that has all it needs", async () => {
  using door = await Doorway.create(REVIEWED);
  const { writer } = door;
  const head = door.commit([door.main]);
  const move = door.move(MAIN, head);
  await door.refuses("operator", move, "pullRequest", /no open one proposes/);

  const { ref } = await door.propose(head);
  await door.refuses("operator", move, "pullRequest", /1 more approval.*check test/);
  await writer.write(ref, "reviewer", approval(head));
  await writer.write(ref, "reviewer", check(head));
  await door.refuses("operator", move, "pullRequest", /^[^;]*check test/);
  await writer.write(ref, "ci", check(head, "failure"));
  await door.refuses("operator", move, "pullRequest", /now: failure/);
  await writer.write(ref, "ci", check(head));

  await door.refuses("operator", door.move(MAIN, door.commit([head])), "pullRequest");
  await door.refuses("claude", move, "mergeRight", /hub.merge/);
  await door.takes("merger", move);
});

Deno.test("an approval that is stale, lapsed, dismissed, redacted or void approves nothing", async () => {
  using door = await Doorway.create({ protected: [MAIN], requiredApprovals: 1 });
  const { writer } = door;
  const spoilers: Record<string, (ref: string, review: string, head: string) => Promise<unknown>> =
    {
      async dismissed(ref, review) {
        const { id } = await writer.record(ref, review);
        return writer.write(ref, "reviewer", { type: "review.dismissed", review: id! });
      },
      redacted: (ref, review) => writer.redact(ref, "janitor", review),
      rejected: (ref, _, head) =>
        writer.write(ref, "reviewer", { ...approval(head), decision: "reject" }),
      lapsed: () => writer.grant("reviewer", ["hub.approve"], { expiresAt: writer.now }),
      void: () => writer.revoke("reviewer", "compromised"),
    };
  for (const spoil of Object.values(spoilers)) {
    await writer.grant("reviewer", ["hub.approve", "hub.review"]);
    const head = door.commit([door.main]);
    const { ref } = await door.propose(head);
    await spoil(ref, await writer.write(ref, "reviewer", approval(head)), head);
    await door.refuses("merger", door.move(MAIN, head), "pullRequest", /approval/);
  }

  await writer.grant("reviewer", ["hub.approve"]);
  const seen = door.commit([door.main]);
  const unseen = door.commit([seen]);
  const { ref } = await door.ready(seen);
  await writer.write(ref, "claude", { type: "pr.updated", head: unseen });
  await door.refuses("merger", door.move(MAIN, unseen), "pullRequest", /approval/);
  await door.refuses("merger", door.move(MAIN, seen), "pullRequest", /no open one/);
});

Deno.test("the pull request must be open, and for that very branch", async () => {
  using door = await Doorway.create({ protected: [MAIN], requirePullRequest: true });
  const head = door.commit([door.main]);
  await door.propose(head, TOPIC);
  await door.refuses("merger", door.move(MAIN, head), "pullRequest");
  const { ref } = await door.propose(head);
  await door.writer.write(ref, "claude", { type: "pr.closed" });
  await door.refuses("merger", door.move(MAIN, head), "pullRequest");
  await door.writer.write(ref, "claude", { type: "pr.reopened" });
  await door.takes("merger", door.move(MAIN, head));
});

Deno.test("open threads block the move only where the rules say so", async () => {
  using door = await Doorway.create({ protected: [MAIN], requireResolvedThreads: true });
  const { writer } = door;
  const head = door.commit([door.main]);
  const { ref } = await door.propose(head);
  const comment = await writer.write(ref, "reviewer", { type: "comment.created", body: "Why?" });
  await door.refuses("merger", door.move(MAIN, head), "pullRequest", /1 open thread/);
  const thread = (await writer.record(ref, comment)).id!;
  await writer.write(ref, "reviewer", { type: "comment.resolved", thread });
  await door.takes("merger", door.move(MAIN, head));

  const next = door.commit([head]);
  await writer.write((await door.propose(next)).ref, "reviewer", {
    type: "comment.created",
    body: "?",
  });
  writer.point(POLICY_REF, await door.rules({ protected: [MAIN], requirePullRequest: true }));
  await door.takes("merger", door.move(MAIN, next));
});

Deno.test("a merge commit must be of the tip and the head, with the door's own tree", async () => {
  using door = await Doorway.create(REVIEWED);
  const head = door.commit([door.main], { "b.txt": "b\n" });
  const tip = door.writer.point(MAIN, door.commit([door.main], { "a.txt": "a\n" }));
  await door.ready(head);
  const merging = (parents: string[], files: Record<string, string>) =>
    door.move(MAIN, door.commit(parents, files));

  await door.refuses("merger", door.move(MAIN, head), "noForce");
  await door.refuses("merger", merging([tip, head], {}), "pullRequest", /not what merging/);
  await door.refuses("merger", merging([tip, head], { "b.txt": "B\n" }), "pullRequest");
  const smuggled = door.commit([tip], { "c.txt": "c\n" });
  await door.refuses("merger", merging([smuggled, head], { "b.txt": "b\n" }), "pullRequest");
  await door.refuses("merger", merging([tip, head, smuggled], { "b.txt": "b\n" }), "pullRequest");
  await door.takes("merger", merging([tip, head], { "b.txt": "b\n" }));
});

Deno.test("an approval in the same push counts, and saying `merged` is no approval", async () => {
  using door = await Doorway.create({ protected: [MAIN], requiredApprovals: 1 });
  const { writer } = door;
  const head = door.commit([door.main]);
  const { ref } = await door.propose(head);
  const claim = await door.offer(ref, () => writer.write(ref, "merger", merged(head)));
  await door.refuses("merger", claim, "earnedMerge", /approval/);
  await door.takes("operator", claim);
  await door.refuses("operator", door.move(MAIN, head), "pullRequest", /approval/);

  const second = await door.propose(head);
  const earned = await door.offer(second.ref, async () => {
    await writer.write(second.ref, "reviewer", approval(head));
    await writer.write(second.ref, "merger", merged(head));
  });
  await door.takes("merger", door.move(MAIN, head), earned);
});

Deno.test("a pull request and its approvers are judged as the same push leaves them", async () => {
  using door = await Doorway.create({ protected: [MAIN], requiredApprovals: 1 });
  const { writer } = door;
  const head = door.commit([door.main]);
  const { ref } = await door.ready(head);
  const update = { type: "pr.updated", head: door.commit([head]) } as const;
  const spoilers = [
    await door.offer(ref, () => writer.write(ref, "claude", update)),
    await door.offer(TRUST_REF, () => writer.revoke("reviewer", "compromised")),
  ];
  for (const spoiler of spoilers) {
    const [first, second] = await door.pass("operator", [spoiler, door.move(MAIN, head)]);
    deepEqual([first.refusal, second.refusal?.rule], [null, "pullRequest"]);
    writer.repo.refs.update([{ name: spoiler.name, from: spoiler.to, to: spoiler.from }]);
  }
  await door.takes("merger", door.move(MAIN, head));
});

Deno.test("a replica that lags takes several merges at once, if each is on record", async () => {
  using door = await Doorway.create(REVIEWED);
  const { writer } = door;
  const [a, b] = ["a", "b"].map((name) => door.commit([door.main], { [name]: name }));
  const [first, second] = [await door.ready(a), await door.ready(b)];
  const both = door.commit([a, b], { b: "b" });
  await writer.write(second.ref, "merger", merged(b, both));
  await door.refuses("merger", door.move(MAIN, both), "pullRequest");
  await writer.write(first.ref, "merger", merged(a));
  await writer.grant("reviewer", ["hub.approve"], { expiresAt: writer.now });
  await door.takes("merger", door.move(MAIN, both));
});

Deno.test("hub.merge alone merges into an unprotected branch, and pushes nothing else", async () => {
  using door = await Doorway.create();
  const head = door.commit([door.main]);
  await door.refuses("merger", door.move(MAIN, head), "pullRequest", /source.push/);
  await door.refuses("merger", door.move("refs/tags/v1", head), "capability");
  await door.propose(head);
  await door.takes("merger", door.move(MAIN, head));
});

Deno.test("a reviewed branch is also created only by pull request, in any letter case", async () => {
  using door = await Doorway.create({ protected: ["release/*"], requirePullRequest: true });
  await door.refuses("operator", door.move("refs/heads/release/1", door.main), "pullRequest");
  await door.refuses("claude", door.move("refs/heads/RELEASE/1", door.main), "mergeRight");
  await door.propose(door.main, "refs/heads/release/1");
  await door.takes("merger", door.move("refs/heads/release/1", door.main));
});
