import { deepEqual, equal, throws } from "node:assert/strict";
import * as fc from "fast-check";
import { Talker } from "../../../tests/support/points.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { indexPath } from "../../cache/cache.ts";
import { remove } from "../../files.ts";
import { openCatalog } from "../../point/catalog.ts";
import { writeMerge } from "../../point/chain.ts";
import { nodeRef } from "../../point/refs.ts";
import { createBranch, deleteBranch, listBranches, mergePoints, switchBranch } from "./branch.ts";
import { logPoints } from "./log.ts";
import { redact } from "./redact.ts";
import { searchPoints } from "./search.ts";
import { showPoint } from "./show.ts";

function allPages(page) {
  const items = [];
  let cursor = undefined;
  while (cursor !== null) {
    const next = page(cursor);
    items.push(...next.items);
    cursor = next.nextCursor;
  }
  return items;
}

Deno.test("for any graph and any clocks, pages of the log are git's own set, children first", async () => {
  const node = fc.record({
    second: fc.nat(5),
    parents: fc.uniqueArray(fc.nat(40), { maxLength: 3 }),
  });
  const graphs = fc.array(node, { minLength: 1, maxLength: 60, size: "max" });
  await fc.assert(
    fc.property(graphs, (nodes) => {
      using box = new Sandbox();
      const repo = box.open(box.init("repo"));
      const scope = { repo, context: box.context("repo") };
      const ids: string[] = [];
      const git = { branch: null, head: null, dirty: false, commit: null };
      for (const [n, { second, parents: picks }] of nodes.entries()) {
        const parents = n === 0 ? [] : [...new Set(picks.map((pick) => ids[pick % n]))];
        const context = box.context("repo", () => new Date(1e12 + second * 1000));
        ids.push(writeMerge(repo, context, { title: `${n}`, parents, git }).id);
        repo.refs.update([{ name: nodeRef(ids[n]), from: null, to: ids[n] }]);
        if (n % 10 === 0) logPoints(scope, { all: true });
      }
      const tips = ids.slice(-2);
      const items = allPages((cursor) => logPoints(scope, { tips, cursor, limit: 3 }));
      const order = items.map(({ id }) => id);
      deepEqual(order.toSorted(), box.git("repo", "rev-list", ...tips).split("\n").sort());
      for (const [n, { manifest }] of items.entries()) {
        deepEqual(manifest.parents.filter((id) => order.indexOf(id) <= n), []);
      }
      using catalog = openCatalog(repo);
      deepEqual(catalog.outlines(tips).map(({ id }) => id).toArray(), order);
      for (const some of [[ids[ids.length >> 1]], tips.slice(-1), tips]) {
        const reached = box.git("repo", "rev-list", ...some).split("\n");
        equal(catalog.count(some), reached.length);
        deepEqual(ids.filter((id) => catalog.reaches(some, id)).sort(), reached.sort());
      }
      const all = allPages((cursor) => logPoints(scope, { all: true, cursor, limit: 7 }));
      remove(indexPath(repo));
      deepEqual(logPoints(scope, { all: true }).items, all);
      equal(all.length, ids.length);
    }),
    { seed: 2, numRuns: 5 },
  );
});

Deno.test("a damaged index, or refs changed by stock git, give no stale answer", () => {
  using box = new Sandbox();
  box.init("repo");
  const agent = new Talker(box, "repo");
  agent.record("kept");
  const gone = agent.record("detached", { branch: null });
  const titles = () => logPoints(agent, { all: true }).items.map(({ manifest }) => manifest.title);
  const path = indexPath(agent.repo);
  const bytes = Deno.readFileSync(path);
  bytes[new TextDecoder("latin1").decode(bytes).indexOf('"kept"') + 1] ^= 1;
  Deno.writeFileSync(path, bytes);
  deepEqual(titles(), ["detached", "kept"]);
  Deno.writeTextFileSync(path, "not a database".repeat(100));
  deepEqual(titles(), ["detached", "kept"]);
  box.git("repo", "pack-refs", "--all");
  box.git("repo", "update-ref", "-d", nodeRef(gone));
  deepEqual(titles(), ["kept"]);
  throws(() => showPoint(agent, gone), /not a Point here/);
});

Deno.test("branches name directions of context, and a merge unites them", async () => {
  using box = new Sandbox();
  box.init("repo");
  const agent = new Talker(box, "repo");
  agent.record("base");
  createBranch(agent, "idea");
  throws(() => createBranch(agent, "idea"), /already/);
  const main = agent.record("main");
  switchBranch(agent, "idea");
  const idea = agent.record("idea");
  throws(() => deleteBranch(agent, "idea"), /is the current/);
  switchBranch(agent, "master");
  const { point } = await mergePoints(agent, ["idea"]);
  deepEqual(agent.point(point).manifest.parents, [main, idea]);
  equal(agent.point("master^2").id, idea);
  equal((await mergePoints(agent, ["idea"])).outcome, "unchanged");
  deleteBranch(agent, "idea");
  deepEqual(listBranches(agent), [{
    name: "master",
    tip: point,
    title: "Merge idea",
    current: true,
  }]);
  deepEqual(agent.point(agent.record("on")).manifest.parents, [point]);
});

Deno.test("search finds what was said, in any case and across pages, and not JSON's own words", () => {
  using box = new Sandbox();
  box.init("repo");
  const agent = new Talker(box, "repo");
  for (const n of [1, 2]) agent.say(`Déjà "vu" ${n}`, { reply: 'DÉJÀ "VU" again' }).save();
  const matches = allPages((cursor) => searchPoints(agent, 'déjà "vu"', { cursor, limit: 1 }));
  deepEqual(matches.map(({ kind, excerpt }) => `${kind}: ${excerpt}`), [
    'prompt: Déjà "vu" 2',
    'reply: DÉJÀ "VU" again',
    'prompt: Déjà "vu" 1',
    'reply: DÉJÀ "VU" again',
  ]);
  deepEqual(
    allPages((cursor) => searchPoints(agent, 'déjà "vu"', { cursor, maxPoints: 1 })),
    matches,
  );
  deepEqual(searchPoints(agent, 'vu" 1', { maxPoints: 1 }).items, []);
  deepEqual(searchPoints(agent, "parentUuid").items, []);
  const page = showPoint(agent, matches[1].point, { event: matches[1].event, limit: 2 });
  deepEqual([page.offset, page.events.length, page.nextCursor], [4, 1, null]);
});

Deno.test("a second search finds the same, and reads only the Points that may hold the words", async () => {
  using box = new Sandbox();
  box.init("repo");
  const agent = new Talker(box, "repo");
  const outputs = ['a\tTab "Quoted"', "x_under_score9", "naïve CAFÉ talk", "C:\\Temp\\file"];
  for (const output of outputs) agent.say("Go", { output }).save({ title: "Heading" });
  const texts = [...outputs, 'tab "quot', "DER_SCO", "ïve café", "temp\\fi", "eading", "absent"];
  for (const text of texts) {
    remove(box.path("repo/.git/waymark"));
    const first = searchPoints(agent, text).items;
    equal(first.length, text === "absent" ? 0 : text === "eading" ? 4 : 1, text);
    deepEqual(searchPoints(agent, text).items, first);
  }
  deepEqual(searchPoints(agent, "absent words", { maxPoints: 1 }), { items: [], nextCursor: null });
  agent.record("absent words");
  equal(searchPoints(agent, "absent words").items.length, 1);
  await redact(agent, { name: "master", text: "score9" });
  equal(searchPoints(agent, "under_[redacted]").items.length, 1);
});

Deno.test("a page covers a bounded stretch, also where the sieves rule all of it out", () => {
  using box = new Sandbox();
  box.init("repo");
  const agent = new Talker(box, "repo");
  const points = ["zebra", ..."abcdefgh"].map((prompt) => agent.record(prompt));
  const all = searchPoints(agent, "zebra").items;
  equal(all[0].point, points[0]);
  deepEqual(searchPoints(agent, "zebra", { maxPoints: 1 }), {
    items: [],
    nextCursor: `${points[5]}:0`,
  });
  deepEqual(allPages((cursor) => searchPoints(agent, "zebra", { cursor, maxPoints: 1 })), all);
});
