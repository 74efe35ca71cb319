import { deepEqual, equal, match, ok } from "node:assert/strict";
import { HubWriter, keyOf } from "../../tests/support/hub.ts";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { remove } from "../files.ts";
import type { Oid } from "../git/hash.ts";
import { pass } from "../policy/door.ts";
import { type Hub, openHub } from "./hub.ts";
import { logRef } from "./names.ts";
import { foldTail } from "./tail.ts";

const REF = logRef("session", "s");
const PROMPT = { type: "session.prompted", prompt: "Go on" } as const;

async function tailIn(hub: Hub) {
  const { repo } = hub;
  return hub.reader.tail({
    repo,
    trust: await hub.requireTrust(),
    id: "s",
    tip: repo.refs.get(REF)!,
  });
}

/** A session that is long enough to have its tail remembered, and has. */
async function longSession(box: Sandbox) {
  const members = { claude: ["hub.session"], codex: ["hub.session"] };
  const writer = await HubWriter.create(box, box.init("hub", "--bare"), members);
  const root = await writer.write(REF, "claude", { type: "session.opened", agent: {} });
  const asked = { type: "decision.requested", question: "Which?", id: "asked" } as const;
  await writer.write(REF, "claude", asked);
  for (let n = 0; n < 8; n++) await writer.write(REF, "claude", PROMPT);
  const { tip } = await tailIn(writer.hub);
  return { writer, root, tip };
}

type Past = Awaited<ReturnType<typeof longSession>>;

const GROWTH: Record<string, [isShort: boolean, grow: (past: Past) => Promise<Oid>]> = {
  "a prompt": [true, ({ writer }) => writer.write(REF, "claude", PROMPT)],
  "a close": [
    true,
    ({ writer }) =>
      writer.write(REF, "claude", { type: "session.closed", usage: { inputTokens: 7 } }),
  ],
  "another's prompt": [false, ({ writer }) => writer.write(REF, "codex", PROMPT)],
  "a stranger's prompt": [false, ({ writer }) => writer.write(REF, "stranger", PROMPT)],
  "a hand-over": [false, async ({ writer, tip: head }) => {
    const principal = (await keyOf("codex")).fingerprint;
    return writer.write(REF, "codex", { type: "session.resumed", principal, head });
  }],
  "an answer": [
    false,
    ({ writer }) =>
      writer.write(REF, "codex", { type: "decision.resolved", decision: "asked", chose: "a" }),
  ],
  "a tombstone": [false, ({ writer, tip }) => writer.redact(REF, "operator", tip)],
  "a fork": [false, ({ writer, root }) => writer.write(REF, "claude", PROMPT, { parents: [root] })],
  "a join": [
    false,
    async ({ writer, root, tip }) =>
      writer.join(REF, tip, await writer.write(REF, "claude", PROMPT, { parents: [root] })),
  ],
  "unsigned parents": [
    false,
    ({ writer }) => writer.write(REF, "codex", PROMPT, { edit: { parents: undefined } }),
  ],
  "a prompt from the future": [
    false,
    ({ writer }) => writer.write(REF, "claude", PROMPT, { at: writer.after(3600) }),
  ],
  "a prompt after a revocation": [false, async ({ writer }) => {
    const { trustHead } = writer;
    await writer.revoke("claude", "left");
    return writer.write(REF, "claude", PROMPT, { trustHead });
  }],
};

for (const [name, [isShort, grow]] of Object.entries(GROWTH)) {
  Deno.test(`a remembered tail changes no answer about ${name}`, async () => {
    using box = new Sandbox();
    const past = await longSession(box);
    const { repo, hub } = past.writer;
    const tip = await grow(past);
    async function answers() {
      using fresh = openHub(repo, hub.context);
      const { added, flaws } = await fresh.arrival(REF, past.tip);
      return { added, flaws, tail: await tailIn(fresh) };
    }

    const session = { repo, trust: await hub.requireTrust(), id: "s", tip };
    equal(await foldTail(session, { from: past.tip, now: past.writer.now }) !== null, isShort);
    const remembered = await answers();
    remove(`${repo.commonDir}/waymark`);
    deepEqual(remembered, await answers());
  });
}

Deno.test("a remembered tail does not outlive the signer's grant", async () => {
  using box = new Sandbox();
  const { writer, tip } = await longSession(box);
  await writer.grant("claude", ["hub.session"], { expiresAt: writer.after(60) });
  ok(await tailIn(writer.hub));
  await writer.write(REF, "claude", PROMPT);
  writer.now = writer.after(120);
  match((await writer.hub.arrival(REF, tip)).added[0].reason!, /expired/);
});

Deno.test("after a write through the door, the next one reads no record of the session", async () => {
  using box = new Sandbox();
  const { writer, tip: from } = await longSession(box);
  const { repo, hub } = writer;
  const tip = await writer.write(REF, "claude", PROMPT);
  writer.point(REF, from);
  const caller = { kind: "replica", vouched: true } as const;
  await pass(hub, { caller, updates: [{ name: REF, from, to: tip }] });
  const session = { repo, trust: await hub.requireTrust(), id: "s", tip };
  deepEqual((await foldTail(session, null))?.added, []);
});
