import { deepEqual } from "node:assert/strict";
import { v7 as uuidV7 } from "uuid";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { codexArchive } from "./archive.ts";

const HOUR_MS = 3_600_000;
const START = Date.parse("2027-01-02T00:30:00Z");

/** Writes a rollout that started some hours in, named as by a clock in some zone. */
function rollout(box: Sandbox, hours: number, root?: string, zone = 0) {
  const msecs = START + hours * HOUR_MS;
  const session = uuidV7({ msecs });
  const local = new Date(msecs + zone * HOUR_MS).toISOString().slice(0, 19);
  const name = `rollout-${local.replaceAll(":", "-")}-${session}.jsonl`;
  const payload = { session_id: root ?? session, id: session };
  const header = { timestamp: new Date(msecs), type: "session_meta", payload };
  const day = local.slice(0, 10).replaceAll("-", "/");
  const path = box.write(`codex/sessions/${day}/${name}`, `${JSON.stringify(header)}\n`);
  return { agent: "codex", session, path } as const;
}

Deno.test("a sub-agent is found though the local clock was put back", () => {
  using box = new Sandbox();
  const parent = rollout(box, 0);
  const child = rollout(box, 0.1, parent.session, -1);
  rollout(box, 0.2);
  deepEqual(codexArchive.children(parent, { CODEX_HOME: box.path("codex") }), [child.path]);
});

Deno.test("a later look keeps the sub-agents that are still there, and reads only new rollouts", () => {
  using box = new Sandbox();
  const parent = rollout(box, 0);
  const [known, gone, _lookedAt, fresh] = [1, 2, 3, 5].map((n) => rollout(box, n, parent.session));
  Deno.removeSync(gone.path);
  const earlier = { at: START + 4 * HOUR_MS, paths: [parent.path, known.path, gone.path] };
  deepEqual(
    codexArchive.children(parent, { CODEX_HOME: box.path("codex") }, earlier),
    [known.path, fresh.path],
  );
});
