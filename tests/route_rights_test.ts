/** Every route of the server against every kind of caller. A route with no row here fails the test. */
import { deepEqual, equal, ok } from "node:assert/strict";
import { encode } from "../src/bytes.ts";
import { nextNonce, parseChallenge } from "../src/hub/auth/challenge.ts";
import { signEnvelope } from "../src/hub/auth/envelope.ts";
import type { Draft } from "../src/hub/kinds/kinds.ts";
import { parseLogRef, POLICY_REF } from "../src/hub/names.ts";
import { putTranscript } from "../src/hub/transcripts.ts";
import { signRecord } from "../src/hub/write.ts";
import { readRules } from "../src/policy/document.ts";
import { ROUTES } from "../src/server/routes.ts";
import { addWebhook } from "../src/verbs/serve/webhooks.ts";
import { addRemote } from "../src/verbs/sync/remotes.ts";
import { Doorway, MAIN } from "./support/door.ts";
import { commandBody, pushBody } from "./support/git_requests.ts";
import { HubWriter, keyOf } from "./support/hub.ts";
import { packOf } from "./support/packs.ts";
import { credentialFor, serveInProcess } from "./support/server.ts";

/** Credentials that prove nothing here. Each was minted by a key that is or was an admin. */
const INVALID = ["expired credential", "another repository's", "another host's"];
/** Good signatures of keys that hold nothing. */
const OUTSIDERS = ["anonymous", "stranger", "expired grant", "revoked"];
const ADMIN = ["admin"];
const WRITERS = [...ADMIN, "agent", "ci", "merger", "legislator", "admin, narrowed to source.push"];
const READERS = [...WRITERS.slice(0, -1), "reader", "admin, narrowed to repo.read"];
const MEMBERS = [...new Set([...WRITERS, ...READERS])];
const CALLERS = [...INVALID, ...OUTSIDERS, ...MEMBERS];

interface Call {
  /** Below the repository's URL. By default, the route's own. */
  readonly path?: string;
  readonly body?: object;
}

interface Row {
  readonly who: readonly string[];
  /** Everyone with no invalid credential gets in, once the repository is public. */
  readonly isPublic?: boolean;
  /** Makes a request that has nothing wrong with it but, perhaps, its caller. */
  call?(scene: Scene): Call | Promise<Call>;
}

interface Scene {
  readonly door: Doorway;
  /** The test's own server, for what must name a URL. Nothing is sent to it. */
  readonly url: string;
  readonly task: string;
  readonly pull: string;
  readonly session: string;
  readonly transcript: string;
  unique(): string;
}

const SHARED = { who: READERS, isPublic: true };
const TRANSCRIPT = encode("{}\n");
const WEBHOOK_SECRET = "sixteen letters or more";

const ROWS: Record<string, Row> = {
  page: { ...SHARED, call: () => ({ path: "/" }) },
  advertise: { ...SHARED, call: () => ({ path: "/info/refs?service=git-upload-pack" }) },
  "advertise for a push": {
    who: WRITERS,
    call: () => ({ path: "/info/refs?service=git-receive-pack" }),
  },
  uploadPack: { ...SHARED, call: () => ({ body: commandBody("ls-refs", []) }) },
  receivePack: {
    who: ["admin", "agent", "admin, narrowed to source.push"],
    call: ({ door, unique }) => ({
      body: pushBody([door.move(`refs/heads/${unique()}`, door.main)], packOf()),
    }),
  },
  whoami: { who: [...OUTSIDERS, ...MEMBERS] },
  listMembers: SHARED,
  trustLog: SHARED,
  showPolicy: SHARED,
  setPolicy: {
    who: ["admin", "legislator"],
    call: ({ door }) => ({ body: readRules(door.writer.repo) }),
  },
  listSessions: { who: READERS },
  showSession: { who: READERS, call: ({ session }) => ({ path: `/hub/sessions/${session}` }) },
  showMemory: { who: READERS },
  getTranscript: { who: READERS, call: ({ transcript }) => ({ path: transcript }) },
  putTranscript: {
    who: WRITERS,
    call: ({ transcript }) => ({ path: transcript, body: TRANSCRIPT }),
  },
  listTasks: SHARED,
  showTask: { ...SHARED, call: ({ task }) => ({ path: `/hub/tasks/${task}` }) },
  listPulls: SHARED,
  showPull: { ...SHARED, call: ({ pull }) => ({ path: `/hub/pulls/${pull}` }) },
  appendEvent: {
    who: WRITERS,
    async call({ door }) {
      const opening = { type: "task.opened", title: "Relayed" } as const;
      return { body: await signed(door, door.writer.newRef("task"), "claude", opening) };
    },
  },
  mergePull: {
    who: ["admin", "merger"],
    async call({ door }) {
      const head = door.commit([door.main]);
      const { id, ref } = await door.ready(head);
      const merge = await signed(door, ref, "merger", {
        type: "pr.merged",
        head,
        mergeCommit: head,
      });
      return { path: `/hub/pulls/${id}/merge`, body: { head, ...merge } };
    },
  },
  metrics: { who: ADMIN },
  gc: { who: ADMIN },
  fsck: { who: ADMIN },
  listWebhooks: { who: ADMIN },
  listDeliveries: { who: ADMIN },
  addWebhook: {
    who: ADMIN,
    call: ({ url, unique }) => ({ body: { url: `${url}/${unique()}`, secret: WEBHOOK_SECRET } }),
  },
  removeWebhook: {
    who: ADMIN,
    async call({ door: { writer }, url, unique }) {
      const webhook = { url: `${url}/${unique()}`, secret: WEBHOOK_SECRET };
      return { path: `/webhooks/${(await addWebhook(writer.repo, webhook, writer.now)).id}` };
    },
  },
  listRemotes: { who: ADMIN },
  addRemote: {
    who: ADMIN,
    call: ({ url, unique }) => ({ body: { name: unique(), url: `${url}/${unique()}` } }),
  },
  removeRemote: {
    who: ADMIN,
    async call({ door, url, unique }) {
      const { name } = await addRemote(door.writer, { name: unique(), url: `${url}/${unique()}` });
      return { path: `/remotes/${name}` };
    },
  },
};

async function signed(door: Doorway, ref: string, by: string, draft: Draft) {
  const { hub, now } = door.writer;
  const placement = {
    ref,
    parents: [door.tip(ref) ?? []].flat(),
    trust: await hub.requireTrust(),
    now,
  };
  const { payload, signatures } = await signRecord(draft, placement, [(await keyOf(by)).signer]);
  return { payload: payload.toBase64(), signatures };
}

async function sceneAt(door: Doorway, url: string): Promise<Scene> {
  const { writer } = door;
  const [task, session] = [writer.newRef("task"), writer.newRef("session")];
  const { hash, size } = await putTranscript(writer.repo, [TRANSCRIPT]);
  await writer.write(task, "claude", { type: "task.opened", title: "A task" });
  await writer.write(session, "claude", { type: "session.opened", agent: {} });
  const transcript = { hash, size, media: "application/jsonl" };
  await writer.write(session, "claude", { type: "session.closed", transcript });
  const { id } = parseLogRef(session)!;
  let names = 0;
  return {
    door,
    url,
    task: parseLogRef(task)!.id,
    pull: (await door.propose(door.main)).id,
    session: id,
    transcript: `/hub/sessions/${id}/transcripts/${hash}`,
    unique: () => `name-${names++}`,
  };
}

async function credentialsAt({ box, writer }: Doorway): Promise<Record<string, string | null>> {
  const mint = async (name: string, scope?: string[], terms = {}, hub = writer.hub) =>
    credentialFor(hub, await keyOf(name), scope, terms);
  const other = await HubWriter.create(box, box.init("other", "--bare"));
  await writer.grant("expired", ["repo.admin"], { expiresAt: writer.after(-1) });
  await writer.grant("revoked", ["repo.admin"]);
  await writer.revoke("revoked", "left");
  return {
    "expired credential": await mint("operator", undefined, { now: writer.after(-7200) }),
    "another repository's": await mint("operator", undefined, {}, other.hub),
    "another host's": await mint("operator", undefined, { audience: "mirror.example.com" }),
    "anonymous": null,
    "stranger": await mint("stranger"),
    "expired grant": await mint("expired"),
    "revoked": await mint("revoked"),
    "admin": await mint("operator"),
    "admin, narrowed to repo.read": await mint("operator", ["repo.read"]),
    "admin, narrowed to source.push": await mint("operator", ["source.push"]),
    "agent": await mint("claude"),
    "ci": await mint("ci"),
    "merger": await mint("merger"),
    "legislator": await mint("legislator"),
    "reader": await mint("reader"),
  };
}

/** Whether a caller gets in. One who does not must have been told so, and have moved no ref. */
async function getsIn(scene: Scene, name: string, credential: string | null): Promise<boolean> {
  const route = ROUTES.find((route) => route.name === name.split(" ")[0])!;
  const { path = route.path, body } = await ROWS[name].call?.(scene) ?? {};
  const headers = new Headers({ "Git-Protocol": "version=2" });
  if (credential) headers.set("Authorization", `Bearer ${credential}`);
  if (body) {
    headers.set("Content-Type", typeof route.body === "string" ? route.body : "application/json");
  }

  const { refs } = scene.door.writer.repo;
  const before = refs.list();
  const response = await fetch(`${scene.url}/project${path}`, {
    method: route.method,
    headers,
    body: body instanceof Uint8Array ? new Uint8Array(body) : JSON.stringify(body),
  });
  const text = await response.text();
  // Git's own protocol refuses a ref inside an answer of 200.
  if (response.ok && !/ng refs\//.test(text)) return true;
  ok([200, 401, 403].includes(response.status), `${name}: ${response.status} ${text}`);
  deepEqual(refs.list(), before);
  return false;
}

Deno.test("every route has a row", () => {
  const named = new Set(Object.keys(ROWS).map((name) => name.split(" ")[0]));
  deepEqual(named, new Set(ROUTES.map(({ name }) => name)));
});

for (const isPublic of [false, true]) {
  const kind = isPublic ? "public" : "private";
  Deno.test(`each route of a ${kind} repository lets in its callers and no others`, async (t) => {
    using door = await Doorway.create();
    door.writer.point(
      POLICY_REF,
      await door.rules({ public: isPublic, protected: [MAIN], requiredApprovals: 1 }),
    );
    await using server = serveInProcess(door.box);
    const credentials = await credentialsAt(door);
    const scene = await sceneAt(door, server.url);

    for (const [name, row] of Object.entries(ROWS)) {
      await t.step(name, async () => {
        const admitted = new Set<string>();
        for (const caller of CALLERS) {
          if (await getsIn(scene, name, credentials[caller])) admitted.add(caller);
        }
        const expected = isPublic && row.isPublic ? [...OUTSIDERS, ...MEMBERS] : row.who;
        deepEqual(admitted, new Set(expected));
      });
    }
  });
}

Deno.test("no repository name leaves the root", async () => {
  using door = await Doorway.create({ public: true });
  door.box.init("served/inside", "--bare");
  await using server = serveInProcess(door.box, { root: "served" });
  const statusOf = async (name: string) => {
    const response = await fetch(`${server.url}/${name}/info/refs?service=git-upload-pack`);
    await response.body?.cancel();
    return response.status;
  };
  equal(await statusOf("inside"), 200);
  const outside = [
    "..%2Fproject",
    "%2E%2E%2Fproject",
    "inside%2F..%2F..%2Fproject",
    "..%5Cproject",
  ];
  for (const name of [...outside, encodeURIComponent(door.box.path("project")), "inside%00"]) {
    equal(await statusOf(name), 404, name);
  }
});

Deno.test("an envelope is good once, and a stranger's does not spend its nonce", async () => {
  using door = await Doorway.create();
  await using server = serveInProcess(door.box);
  const url = new URL(`${server.url}/project/hub/members`);
  async function get(authorization?: string): Promise<Response> {
    const response = await fetch(url, { headers: authorization ? { authorization } : {} });
    await response.body?.cancel();
    return response;
  }
  const challenge = parseChallenge((await get()).headers.get("WWW-Authenticate"))!;
  const envelopeOf = async (name: string, nonce = challenge.nonce) =>
    signEnvelope((await keyOf(name)).signer, {
      ...challenge,
      nonce,
      method: "GET",
      url,
      now: new Date(),
    });

  equal((await get(await envelopeOf("stranger"))).ok, false);
  const envelope = await envelopeOf("reader");
  const first = await get(envelope);
  deepEqual([first.status, (await get(envelope)).status], [200, 401]);
  equal((await get(await envelopeOf("reader", nextNonce(first.headers)))).status, 200);
});
