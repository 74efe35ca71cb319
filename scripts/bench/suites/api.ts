import { encode } from "../../../src/bytes.ts";
import { putTranscript } from "../../../src/hub/transcripts.ts";
import { logRef } from "../../../src/hub/names.ts";
import { signRecord } from "../../../src/hub/write.ts";
import { HubWriter } from "../../../tests/support/hub.ts";
import { credentialFor, startServer } from "../../../tests/support/server.ts";
import { generateHub } from "../inputs/hub.ts";
import { type Bench, besideFloor, interleave, type Timed } from "../suite.ts";

/** Enough for a full page of each listing, so that the two sizes send as much as each other. */
const SMALL = 100;

/** Each route of the JSON API on a large repository, beside the same on a small one. */
export default async function (bench: Bench): Promise<void> {
  const large = bench.quick ? 300 : 10_000;
  bench.box.write("repos/.keep", "");
  await using server = await startServer(bench.box, { root: "repos", program: [bench.waymark] });
  const ofLarge = await requestsOf(bench, server.url, large);
  const ofSmall = await requestsOf(bench, server.url, SMALL);

  for (const route of Object.keys(ofLarge)) {
    const rounds = bench.quick ? 3 : 31;
    const [ours, other] = await interleave([ofLarge[route], ofSmall[route]], { rounds });
    bench.report({
      work: `\`${route}\`, ${large.toLocaleString("en")} logs of each kind`,
      beside: `the same with ${SMALL}`,
      amounts: [ours, other],
    });
  }

  const where = { cwd: "repos", env: { WAYMARK_KEY: bench.box.path("operator") } };
  const name = `of-${large}`;
  const input = `protocol=https\nhost=hub.example.com\npath=${name}\n` +
    `wwwauth[]=${
      (await fetch(`${server.url}/${name}/policy`, { method: "HEAD" })).headers.get(
        "WWW-Authenticate",
      )
    }\n`;
  await besideFloor(bench, "`credential`", ["credential", name], where);
  await besideFloor(bench, "`credential-helper get`", ["credential-helper", "get"], {
    ...where,
    input,
  });
  await besideFloor(bench, "`webhook list`", ["webhook", "list", name], where);
}

async function requestsOf(
  bench: Bench,
  url: string,
  count: number,
): Promise<Record<string, Timed>> {
  const { box, seed } = bench;
  const size = { sessions: count, tasks: count, pulls: count, seed };
  const { path, keys, ids } = await generateHub(box, `repos/of-${count}`, size);
  box.write("operator", keys.operator.text);
  const writer = await HubWriter.open(box, path);
  const headers = { Authorization: `Bearer ${await credentialFor(writer.hub, keys.operator)}` };

  async function send(method: string, route: string, body?: string): Promise<void> {
    const response = await fetch(`${url}/of-${count}${route}`, { method, headers, body });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${route} gave ${response.status}: ${text}`);
  }
  const get = (route: string): Timed => ({ run: () => send("GET", route) });

  const said = "A line of a conversation.\n".repeat(40_000);
  const transcript = { ...await putTranscript(writer.repo, [encode(said)]), media: "text/plain" };
  const session = writer.newRef("session");
  const agent = { kind: "bench", model: "", harness: "" };
  await writer.write(session, "claude", { type: "session.opened", agent });
  await writer.write(session, "claude", { type: "session.closed", transcript });
  const side = `${
    session.replace("refs/hub/session", "/hub/sessions")
  }/transcripts/${transcript.hash}`;

  let event = "";
  async function signEvent(): Promise<void> {
    const ref = logRef("task", crypto.randomUUID());
    const placement = { ref, parents: [], trust: await writer.hub.requireTrust(), now: new Date() };
    const draft = { type: "task.opened", title: "Work" } as const;
    const { payload, signatures } = await signRecord(draft, placement, [keys.claude.signer]);
    event = JSON.stringify({ payload: payload.toBase64(), signatures });
  }

  const plain = "whoami policy hub/members hub/log hub/memory hub/sessions hub/tasks " +
    "hub/tasks?state=held hub/pulls webhooks webhooks/deliveries remotes metrics";
  return {
    ...Object.fromEntries(plain.split(" ").map((route) => [`GET /${route}`, get(`/${route}`)])),
    "GET /hub/sessions/ID": get(`/hub/sessions/${ids.session[1]}`),
    "GET /hub/tasks/ID": get(`/hub/tasks/${ids.task[1]}`),
    "GET /hub/pulls/ID": get(`/hub/pulls/${ids.pr[1]}`),
    "GET a transcript of 1 MB": get(side),
    "PUT a transcript of 1 MB": { run: () => send("PUT", side, said) },
    "POST /hub/events": { prepare: signEvent, run: () => send("POST", "/hub/events", event) },
    "GET /hub/tasks after a write": {
      prepare: () => signEvent().then(() => send("POST", "/hub/events", event)),
      ...get("/hub/tasks"),
    },
    "PUT /policy": { run: (round) => send("PUT", "/policy", `{"maxUsageTokens": ${1e9 + round}}`) },
    "GET /whoami with a budget": get("/whoami"),
  };
}
