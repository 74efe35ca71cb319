import { Doorway, MAIN } from "../../../tests/support/door.ts";
import { headRef, nodeRef } from "../../point/refs.ts";

const MASTER = headRef("master");

function point(door: Doorway, parents: string[], message = "A Point\n", extra = {}): string {
  const manifest = {
    version: 2,
    kind: "stash",
    title: "A Point",
    created_at: "2026-08-11T00:00:00+00:00",
    parents,
    source: { agent: "codex", session: "s" },
    git: { branch: "main", head: null, dirty: false, commit: null },
  };
  const files = { "manifest.json": JSON.stringify(manifest), "session.jsonl": "", ...extra };
  return door.commit(parents, files, message);
}

Deno.test("Point refs are exempt from review and provenance, so they hold only Points", async () => {
  const rules = { protected: ["refs/heads/*"], requiredApprovals: 1, requireProvenance: true };
  using door = await Doorway.create(rules);
  const first = point(door, []);
  await door.refuses("operator", door.move(MASTER, door.main), "onlyPoints", /not a Point/);
  const padded = point(door, [], undefined, { "code.ts": "" });
  await door.refuses("claude", door.move(MASTER, padded), "onlyPoints", /more than/);
  await door.refuses("claude", door.move(MASTER, point(door, [door.commit([])])), "onlyPoints");
  await door.takes("claude", door.move(MASTER, point(door, [first])));
});

Deno.test("a Point does not become known to code branches", async () => {
  using door = await Doorway.create({ requireProvenance: true });
  const first = point(door, []);
  await door.takes("claude", door.move(MASTER, first));
  await door.refuses("claude", door.move(`${MAIN}2`, first), "requireProvenance");
});

Deno.test("a node ref names its own Point", async () => {
  using door = await Doorway.create();
  const [one, other] = [point(door, []), point(door, [])];
  await door.refuses("operator", door.move(nodeRef(one), other), "nodeNamesItself");
  await door.takes("claude", door.move(nodeRef(one), one));
});

Deno.test("only an admin forces or deletes a Point ref", async () => {
  using door = await Doorway.create();
  await door.takes("claude", door.move(MASTER, point(door, [])));
  const forced = door.move(MASTER, point(door, []));
  await door.refuses("janitor", forced, "onlyForward");
  await door.takes("operator", forced);
  await door.refuses("janitor", door.move(MASTER, null), "noDeletion");
  await door.takes("operator", door.move(MASTER, null));
});

Deno.test("only an admin publishes the redaction of a Point that is here", async () => {
  using door = await Doorway.create();
  const [published, unpublished] = [point(door, []), point(door, [])];
  await door.takes("claude", door.move(MASTER, published));
  const replacing = (id: string, branch: string) =>
    door.move(headRef(branch), point(door, [], `A Point\n\nPoint-Replaces: ${id}\n`));
  await door.refuses("claude", replacing(published, "a"), "onlyPoints", /redaction/);
  await door.takes("claude", replacing(unpublished, "b"));
  await door.takes("operator", replacing(published, "c"));
});
