import { encode } from "../../../src/bytes.ts";
import { readCommit, writeCommit } from "../../../src/git/commit.ts";
import type { Draft } from "../../../src/hub/kinds/kinds.ts";
import { logRef } from "../../../src/hub/names.ts";
import { putTranscript } from "../../../src/hub/transcripts.ts";
import { signRecord } from "../../../src/hub/write.ts";
import { deliveryJournal } from "../../../src/verbs/serve/deliveries.ts";
import { DELIVERIES_KEPT } from "../../../src/verbs/serve/limits.ts";
import { HubWriter } from "../../../tests/support/hub.ts";
import { credentialFor, startServer } from "../../../tests/support/server.ts";
import { generateHub } from "../inputs/hub.ts";
import { type Bench, besideFloor, execute, interleave, type Timed } from "../suite.ts";

/** Enough for a full page of each listing, so that the two sizes send as much as each other. */
const SMALL = 100;
const SECRET = "sixteen characters or more";

type Requests = Record<string, Timed & { readonly isSlow?: true }>;
type Served = Awaited<ReturnType<typeof serveHubOf>>;

/** Each route of the JSON API on a large repository, beside the same on a small one. */
export default async function (bench: Bench): Promise<void> {
  const many = bench.quick ? 300 : 10_000;
  bench.box.write("repos/.keep", "");
  await using server = await startServer(bench.box, {
    root: "repos",
    program: [bench.waymark],
    flags: ["--anonymous-rate", "0"],
  });
  const large = await serveHubOf(bench, server.url, many);
  const small = await serveHubOf(bench, server.url, SMALL);

  for (const requestsOf of [reads, transcripts, writes, upkeep]) {
    const [ofLarge, ofSmall] = [await requestsOf(large), await requestsOf(small)];
    for (const [route, timed] of Object.entries(ofLarge)) {
      const rounds = timed.isSlow ? { rounds: 1, warmUps: 0 } : { rounds: bench.quick ? 3 : 31 };
      const [ours, other] = await interleave([timed, ofSmall[route]], rounds);
      bench.report({
        work: `\`${route}\`, ${large.among}`,
        beside: `the same with ${SMALL}`,
        amounts: [ours, other],
      });
    }
  }
  await ownRoutes(bench, server.url, small);
  for (const served of [small, large]) await commands(bench, served);
}

/** The routes that belong to no repository, beside a plain one that does. */
async function ownRoutes(bench: Bench, origin: string, { get }: Served): Promise<void> {
  for (const route of ["/health", "/", "/openapi.json"]) {
    const run = async (): Promise<void> => {
      const response = await fetch(origin + route);
      await response.bytes();
      if (!response.ok) throw new Error(`GET ${route} gave ${response.status}`);
    };
    const [ours, other] = await interleave([{ run }, get("/whoami")], {
      rounds: bench.quick ? 3 : 31,
    });
    bench.report({ work: `\`GET ${route}\``, beside: "`GET /whoami`", amounts: [ours, other] });
  }
}

async function serveHubOf({ box, seed }: Bench, origin: string, count: number) {
  const name = `of-${count}`;
  const size = { sessions: count, tasks: count, pulls: count, seed };
  const { path, keys, ids } = await generateHub(box, `repos/${name}`, size);
  const writer = await HubWriter.open(box, path);
  const headers = { Authorization: `Bearer ${await credentialFor(writer.hub, keys.operator)}` };

  async function send(method: string, route: string, body?: string | object): Promise<string> {
    body = typeof body === "object" ? JSON.stringify(body) : body;
    const response = await fetch(`${origin}/${name}${route}`, { method, headers, body });
    const text = await response.text();
    if (response.ok) return text;
    throw new Error(`${method} ${route} gave ${response.status}: ${text}`);
  }
  const get = (route: string): Timed => ({ run: () => send("GET", route) });
  const among = `${count.toLocaleString("en")} logs of each kind`;
  return { name, among, origin, keys, ids, writer, send, get };
}

function reads({ ids, get }: Served): Requests {
  const plain = "whoami policy hub/members hub/log hub/memory hub/sessions hub/tasks " +
    "hub/tasks?state=held hub/pulls webhooks webhooks/deliveries remotes metrics";
  return {
    ...Object.fromEntries(plain.split(" ").map((route) => [`GET /${route}`, get(`/${route}`)])),
    "GET /hub/sessions/ID": get(`/hub/sessions/${ids.session[1]}`),
    "GET /hub/tasks/ID": get(`/hub/tasks/${ids.task[1]}`),
    "GET /hub/pulls/ID": get(`/hub/pulls/${ids.pr[1]}`),
  };
}

async function transcripts({ writer, send, get }: Served): Promise<Requests> {
  const said = "A line of a conversation.\n".repeat(40_000);
  const transcript = { ...await putTranscript(writer.repo, [encode(said)]), media: "text/plain" };
  const id = crypto.randomUUID();
  const agent = { kind: "bench", model: "", harness: "" };
  await writer.write(logRef("session", id), "claude", { type: "session.opened", agent });
  await writer.write(logRef("session", id), "claude", { type: "session.closed", transcript });
  const route = `/hub/sessions/${id}/transcripts/${transcript.hash}`;
  return {
    "GET a transcript of 1 MB": get(route),
    "PUT a transcript of 1 MB": { run: () => send("PUT", route, said) },
  };
}

function writes({ keys, writer, send, get }: Served): Requests {
  const { repo, hub } = writer;
  let body: object;
  let pull: string;

  async function sign(ref: string, draft: Draft): Promise<object> {
    const tip = repo.refs.get(ref);
    const trust = await hub.requireTrust();
    const placement = { ref, parents: tip ? [tip] : [], trust, now: new Date() };
    const { payload, signatures } = await signRecord(draft, placement, [keys.operator.signer]);
    return { payload: payload.toBase64(), signatures };
  }
  async function signTask(): Promise<void> {
    body = await sign(writer.newRef("task"), { type: "task.opened", title: "Work" });
  }
  async function signMerge(): Promise<void> {
    const base = repo.refs.get("refs/heads/main")!;
    const head = writeCommit(repo.objects, { ...readCommit(repo.objects, base), parents: [base] });
    pull = crypto.randomUUID();
    writer.point(`refs/heads/${pull}`, head);
    const ref = logRef("pr", pull);
    await writer.write(ref, "claude", { type: "pr.opened", title: "Work", base: "main", head });
    body = { head, ...await sign(ref, { type: "pr.merged", head, mergeCommit: head }) };
  }

  const append = (): Promise<unknown> => send("POST", "/hub/events", body);
  return {
    "POST /hub/events": { prepare: signTask, run: append },
    "GET /hub/tasks after a write": {
      prepare: () => signTask().then(append),
      ...get("/hub/tasks"),
    },
    "POST /hub/pulls/ID/merge": {
      prepare: signMerge,
      run: () => send("POST", `/hub/pulls/${pull}/merge`, body),
    },
    "PUT /policy": { run: (round) => send("PUT", "/policy", { maxUsageTokens: 1e9 + round }) },
    "GET /whoami with a budget": get("/whoami"),
  };
}

function upkeep({ origin, send }: Served): Requests {
  const url = `${origin}/absent`;
  return {
    "POST and DELETE /webhooks": {
      async run() {
        const { id } = JSON.parse(await send("POST", "/webhooks", { url, secret: SECRET }));
        await send("DELETE", `/webhooks/${id}`);
      },
    },
    "POST and DELETE /remotes": {
      async run() {
        await send("POST", "/remotes", { name: "mirror", url });
        await send("DELETE", "/remotes/mirror");
      },
    },
    "POST /fsck": { isSlow: true, run: () => send("POST", "/fsck") },
    "POST /gc": { isSlow: true, run: () => send("POST", "/gc") },
  };
}

async function commands(bench: Bench, served: Served): Promise<void> {
  const { name, among, origin, keys, writer } = served;
  const where = { cwd: "repos", env: { WAYMARK_KEY: keys.operator.path } };
  const { headers } = await fetch(`${origin}/${name}/policy`, { method: "HEAD" });
  const input = `protocol=https\nhost=hub.example.com\npath=${name}\n` +
    `wwwauth[]=${headers.get("WWW-Authenticate")}\n`;
  for (let attempt = 0; attempt < DELIVERIES_KEPT; attempt++) {
    const [id, at] = [crypto.randomUUID(), new Date().toISOString()];
    const answer = { outcome: "delivered", status: 200, error: null } as const;
    deliveryJournal(writer.repo).put({ id, webhook: id, delivery: id, attempt, at, ...answer });
  }

  const time = (words: string, args: () => string[], options = {}): Promise<void> =>
    besideFloor(bench, `\`${words}\`, ${among}`, () => [...words.split(" "), ...args()], {
      ...where,
      ...options,
    });
  await time("credential", () => [name]);
  await time("credential-helper get", () => [], { input });
  await time("webhook list", () => [name]);
  await time("webhook deliveries", () => [name]);

  const adding = [name, `${origin}/absent`, "--secret", SECRET];
  await time("webhook add", () => adding);
  let id = "";
  const prepare = async (): Promise<void> => {
    const added = await execute(bench, [bench.waymark, "webhook", "add", ...adding], where);
    id = JSON.parse(added).id;
  };
  await time("webhook remove", () => [name, id], { prepare });
}
