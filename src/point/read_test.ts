import { deepEqual, equal, match, throws } from "node:assert/strict";
import { foreignPoint, Talker } from "../../tests/support/points.ts";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { pointFault } from "./read.ts";
import { headRef } from "./refs.ts";

const manifest = (fields: object) =>
  JSON.stringify({ version: 2, kind: "stash", title: "T", parents: [], ...fields });

Deno.test("a version 1 Point reads as one legacy event, and is built on with version 2", async () => {
  using box = new Sandbox();
  box.init("repo");
  const files = { "manifest.json": manifest({ version: 1 }), "session.md": "# Notes\n" };
  box.git("repo", "update-ref", headRef("master"), await foreignPoint(box, "repo", files));
  const agent = new Talker(box, "repo");
  agent.record("Carry on");
  deepEqual(agent.events()[0], { id: "legacy-session", type: "legacy_session", text: "# Notes\n" });
  equal(agent.point("master").manifest.version, 2);
});

Deno.test("parents that differ between git and the manifest are corruption", async () => {
  using box = new Sandbox();
  box.init("repo");
  const agent = new Talker(box, "repo");
  const sound = agent.record("Sound");
  const files = { "manifest.json": manifest({}), "session.jsonl": "" };
  const corrupt = await foreignPoint(box, "repo", files, { parents: [sound] });
  const child = await foreignPoint(box, "repo", {
    ...files,
    "manifest.json": manifest({ parents: [corrupt] }),
  }, { parents: [corrupt] });
  box.git("repo", "update-ref", headRef("bad"), child);
  throws(() => agent.point("bad"), /is corrupt: the parents in its manifest/);
  throws(() => agent.point(corrupt), /is corrupt/);
  agent.record("Other branches still work");
});

Deno.test("only a Point, with nothing else in it, is free of faults", async () => {
  using box = new Sandbox();
  box.init("repo");
  const faultOf = async (files) =>
    pointFault(box.open("repo"), await foreignPoint(box, "repo", files));
  const files = { "manifest.json": manifest({}), "session.jsonl": "" };
  equal(await faultOf(files), undefined);
  match(await faultOf({ ...files, "main.c": "" }), /holds more than/);
  match(await faultOf({ "main.c": "" }), /has no manifest.json/);
  match(await faultOf({ "manifest.json": manifest({}) }), /has no session.jsonl/);
  match(await faultOf({ ...files, "manifest.json": "{" }), /not valid JSON/);
  match(await faultOf({ ...files, "manifest.json": manifest({ version: 3 }) }), /version/);
});
