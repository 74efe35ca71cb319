import { deepEqual, equal, ok, throws } from "node:assert/strict";
import * as fc from "fast-check";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { writeCommit } from "./commit.ts";
import { identityAt } from "./identity.ts";
import { Quarantine } from "./objects/quarantine.ts";
import { findRevision, resolveRevision } from "./revision.ts";
import { writeTree } from "./tree.ts";
import { commitsBetween, isAncestor, mergeBases, walkCommits } from "./walk.ts";

const graphs = fc.array(
  fc.record({ parents: fc.uniqueArray(fc.nat(), { maxLength: 3 }), time: fc.nat(6) }),
  { minLength: 2, maxLength: 25 },
);

Deno.test("walks agree with plain reachability, whatever the clocks said", async () => {
  using box = new Sandbox();
  const repo = box.open(box.init("work"));
  await fc.assert(
    fc.property(graphs, fc.boolean(), (graph, honest) => {
      using objects = new Quarantine(repo);
      const history = { ...repo, objects };
      const ids: string[] = [];
      const reach = new Map<string, Set<string>>();
      for (const [index, node] of graph.entries()) {
        const parents = [...new Set(node.parents.map((n) => ids[n % index]))].filter(Boolean);
        const me = identityAt("Dev", "", new Date(1000 * (honest ? index >> 2 : node.time)));
        const tree = writeTree(objects, []);
        const id = writeCommit(objects, {
          tree,
          parents,
          author: me,
          committer: me,
          message: `${index}`,
        });
        reach.set(id, new Set([id, ...parents.flatMap((parent) => [...reach.get(parent)!])]));
        ids.push(id);
      }
      const [a, b] = ids.slice(-2);
      const [fromA, fromB] = [reach.get(a)!, reach.get(b)!];

      deepEqual([...walkCommits(history, [b])].map(({ id }) => id).sort(), [...fromB].sort());
      for (const id of ids) equal(isAncestor(history, id, b), fromB.has(id));
      const common = [...fromA.intersection(fromB)];
      const best = common.filter((id) => !common.some((to) => to !== id && reach.get(to)!.has(id)));
      deepEqual(mergeBases(history, a, b).sort(), best.sort());
      const between = new Set(commitsBetween(history, [b], [a]).map(({ id }) => id));
      ok(between.isSupersetOf(fromB.difference(fromA)));
      if (honest) deepEqual(between, fromB.difference(fromA));
    }),
    { seed: 5, numRuns: 200 },
  );
});

Deno.test("a walk stops at the edge of a shallow clone", () => {
  using box = new Sandbox();
  box.init("origin");
  const ids = ["one", "two", "three"].map((message) => box.commit("origin", message));
  box.git(".", "clone", "--quiet", "--depth=2", `file://${box.path("origin")}`, "shallow");
  deepEqual([...walkCommits(box.open("shallow"), [ids[2]])].map(({ id }) => id), [ids[2], ids[1]]);
});

Deno.test("a revision names the commit that git takes it for", () => {
  using box = new Sandbox();
  const first = box.commit(box.init("work"), "first");
  box.git("work", "tag", "--annotate", "--message", "release", "v1");
  box.git("work", "switch", "--quiet", "--create", "side");
  box.commit("work", "on the side");
  box.git("work", "switch", "--quiet", "main");
  box.git("work", "merge", "--quiet", "--no-ff", "--message", "merge", "side");
  const repo = box.open("work");

  const revisions = ["@", "HEAD^2", "main~", "HEAD^2~1^0", "v1", "v1^{}", "heads/side", "HEAD@{1}"];
  for (const revision of [...revisions, first.slice(0, 6).toUpperCase()]) {
    equal(resolveRevision(repo, revision), box.git("work", "rev-parse", `${revision}^{commit}`));
  }
  equal(resolveRevision(repo, `sha1:${first.slice(0, 8)}`), first);
  for (const nothing of ["HEAD~9", "HEAD^3", "../config", "", "HEAD:file"]) {
    equal(findRevision(repo, nothing), undefined);
  }
  throws(() => resolveRevision(repo, "mian"), /"mian" names no commit/);
});
