import { deepEqual, equal } from "node:assert/strict";
import { foreignPoint, Talker } from "../../../tests/support/points.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { openCatalog } from "../catalog.ts";
import { NODE_REFS, nodeRef } from "../refs.ts";

function idsIn(box: Sandbox) {
  using catalog = openCatalog(box.open("repo"));
  return catalog.walk().map(({ id }) => id).toArray().sort();
}

function otherPoint(box: Sandbox) {
  const manifest = JSON.stringify({ version: 2, parents: [] });
  return foreignPoint(box, "repo", { "manifest.json": manifest, "session.jsonl": "" });
}

Deno.test("a node ref written within the same clock tick as a save is seen", async () => {
  using box = new Sandbox();
  box.init("repo");
  const other = await otherPoint(box);
  const ours = new Talker(box, "repo").record("one");
  const folder = box.path("repo/.git", NODE_REFS);
  const { mtime } = Deno.statSync(folder);
  box.git("repo", "update-ref", nodeRef(other), other);
  Deno.utimeSync(folder, mtime, mtime);
  deepEqual(idsIn(box), [ours, other].sort());
});

Deno.test("a node ref that git writes during a save is seen", async () => {
  using box = new Sandbox();
  box.init("repo");
  const other = await otherPoint(box);
  {
    using catalog = openCatalog(box.open("repo"));
    equal(catalog.has(other), false);
    box.git("repo", "update-ref", nodeRef(other), other);
    catalog.store.add([], []);
  }
  deepEqual(idsIn(box), [other]);
});

Deno.test("the command after a save does not read the node refs again", () => {
  using box = new Sandbox();
  box.init("repo");
  const agent = new Talker(box, "repo");
  agent.record("one");
  const tip = agent.record("two");
  const { repo } = agent;
  const list = repo.refs.list.bind(repo.refs);
  const listed = [];
  repo.refs.list = (prefix) => (listed.push(prefix), list(prefix));
  using catalog = openCatalog(repo);
  equal(catalog.has(tip), true);
  equal(listed.includes(NODE_REFS), false);
});
