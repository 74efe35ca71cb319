import assert from "node:assert/strict";
import { sha256 } from "@noble/hashes/sha2.js";
import { encode } from "../src/bytes.ts";
import type { Draft } from "../src/hub/kinds/kinds.ts";
import { signRecord } from "../src/hub/write.ts";
import { ROUTES } from "../src/server/routes.ts";
import { HubWriter, keyOf } from "./support/hub.ts";
import { Sandbox } from "./support/sandbox.ts";
import { credentialFor, serveInProcess } from "./support/server.ts";

const AGENT = { kind: "claude-code", model: "", harness: "" };
const idOf = (ref: string) => ref.split("/").at(-1)!;

/** A served hub with a branch ahead of main, and a client of its API. */
async function served(box: Sandbox) {
  box.init("work");
  const base = box.commit("work", "First");
  box.git("work", "switch", "--quiet", "--create", "topic");
  const head = box.commit("work", "Second", { "a.txt": "a" });
  box.git(".", "clone", "--quiet", "--bare", "work", "repos/project");
  const writer = await HubWriter.create(box, "repos/project", {
    claude: ["repo.read", "hub.session", "hub.task", "hub.create-pr"],
    ci: ["repo.read", "hub.check:test"],
  });
  const server = serveInProcess(box, { root: "repos" });

  async function send(
    path: string,
    { as = "operator", ...init }: RequestInit & { as?: string } = {},
  ) {
    const token = await credentialFor(writer.hub, await keyOf(as));
    const headers = { Authorization: `Bearer ${token}` };
    return await fetch(`${server.url}/project${path}`, { headers, ...init });
  }
  async function call(method: string, path: string, body?: object, as?: string) {
    const response = await send(path, { method, body: JSON.stringify(body), as });
    return { status: response.status, json: await response.json() };
  }
  async function signed(ref: string, by: string, draft: Draft) {
    const tip = writer.repo.refs.get(ref);
    const trust = await writer.hub.requireTrust();
    const placement = { ref, parents: tip ? [tip] : [], trust, now: new Date() };
    const { payload, signatures } = await signRecord(draft, placement, [(await keyOf(by)).signer]);
    return { payload: payload.toBase64(), signatures };
  }
  async function open(kind: "session" | "task" | "pr", title = "Work") {
    const ref = writer.newRef(kind);
    const drafts = {
      session: { type: "session.opened", agent: AGENT, prompt: title },
      task: { type: "task.opened", title, description: "", refs: [], pulls: [] },
      pr: { type: "pr.opened", title, description: "", base: "refs/heads/main", head },
    } as const;
    await writer.write(ref, "claude", drafts[kind]);
    return ref;
  }
  const close = server[Symbol.asyncDispose];
  return { writer, server, base, head, send, call, signed, open, [Symbol.asyncDispose]: close };
}

Deno.test("the API answers as the commands do, and as its schemas say", async () => {
  using box = new Sandbox();
  await using api = await served(box);
  const session = await api.open("session");
  await api.writer.write(session, "claude", {
    type: "session.produced",
    note: "gotcha: mind the gap",
  });
  const [task, pull] = [await api.open("task"), await api.open("pr")].map(idOf);
  const cases = {
    listMembers: ["/hub/members", "hub members"],
    showPolicy: ["/policy", "hub policy show"],
    showMemory: ["/hub/memory", "memory show"],
    listSessions: ["/hub/sessions", "session list"],
    listTasks: ["/hub/tasks", "task list"],
    listPulls: ["/hub/pulls", "pr list"],
    showSession: [`/hub/sessions/${idOf(session)}`, `session show ${idOf(session)}`],
    showTask: [`/hub/tasks/${task.slice(0, 30)}`, `task show ${task}`],
    showPull: [`/hub/pulls/${pull}`, `pr show ${pull}`],
  };
  for (const [name, [path, command]] of Object.entries(cases)) {
    const { json } = await api.call("GET", path);
    const printed = await box.ok("repos/project", ...command.split(" "), "--json");
    assert.deepEqual(json.items ?? json, JSON.parse(printed), name);
    // Parsing drops what the schema does not describe. Events have the fields of their own types.
    const { answer } = ROUTES.find((route) => route.name === name)!;
    const untyped = (key: string, value: unknown) => key === "event" ? null : value;
    const plain = (value: unknown) => JSON.parse(JSON.stringify(value, untyped));
    assert.deepEqual(plain(answer.parse(json)), plain(json), name);
  }
});

Deno.test("a listing is paged by its cursor, and refuses a query that makes no sense", async () => {
  using box = new Sandbox();
  await using api = await served(box);
  const ids = [];
  for (let index = 0; index < 53; index++) ids.push(idOf(await api.open("task")));
  const { json: first } = await api.call("GET", "/hub/tasks");
  const { json: second } = await api.call("GET", `/hub/tasks?cursor=${first.next_cursor}`);
  assert.deepEqual([first.items.length, first.has_more], [50, true]);
  assert.deepEqual([second.next_cursor, second.has_more], [null, false]);
  assert.deepEqual([...first.items, ...second.items].map(({ task }) => task), ids);
  const { json: newest } = await api.call("GET", "/hub/tasks?order=newest&limit=1");
  assert.deepEqual(newest.items.map(({ task }) => task), ids.slice(-1));

  for (const query of ["limit=0", "limit=101", "limit=1.5", "limit=many", "state=lost"]) {
    const { status, json } = await api.call("GET", `/hub/tasks?${query}`);
    assert.equal(status, 400);
    assert.match(json.error, new RegExp(`the query: ${query.split("=")[0]}`));
  }
  for (const query of ["stat=free", "cursor=50", "cursor=../../HEAD", "cursor=a%00b"]) {
    const { status, json } = await api.call("GET", `/hub/tasks?${query}`);
    assert.equal(status, 400);
    assert.match(json.error, new RegExp(`the query.*${query.split("=")[0]}`));
  }
  assert.equal((await api.call("GET", "/hub/tasks/ffff")).status, 404);
  for (const path of ["/hub/task", "/hub/tasks/"]) {
    const json = { error: "there is no such route", hint: "see /openapi.json" };
    assert.deepEqual(await api.call("GET", path), { status: 404, json });
  }
});

Deno.test("a filter takes a fingerprint as it is pasted, and nothing that is not one", async () => {
  using box = new Sandbox();
  await using api = await served(box);
  const { fingerprint } = (await keyOf("claude")).signer.publicKey;
  assert.match(fingerprint, /\+/);
  await api.open("session");
  await api.open("pr");
  const expiresAt = new Date(Date.now() + 60_000).toISOString();
  await api.writer.write(await api.open("task"), "claude", { type: "task.claimed", expiresAt });
  for (const filter of ["sessions?signer", "pulls?author", "tasks?holder"]) {
    for (const key of [fingerprint, encodeURIComponent(fingerprint)]) {
      assert.equal((await api.call("GET", `/hub/${filter}=${key}`)).json.items.length, 1, filter);
    }
    assert.equal((await api.call("GET", `/hub/${filter}=claude`)).status, 400);
  }
});

Deno.test("a CI key delivers its own check, and no other; a merge moves the base", async () => {
  using box = new Sandbox();
  await using api = await served(box);
  const { head, writer } = api;
  const rules = { protected: ["main"], requiredChecks: ["test"] };
  assert.equal((await api.call("PUT", "/policy", rules, "claude")).status, 403);
  assert.match((await api.call("PUT", "/policy", { protectd: [] })).json.error, /unknown field/);
  assert.equal((await api.call("PUT", "/policy", rules)).status, 200);

  const pull = await api.open("pr");
  const merge = async (expected = api.base) => {
    const event = await api.signed(pull, "operator", {
      type: "pr.merged",
      head,
      mergeCommit: head,
    });
    return await api.call("POST", `/hub/pulls/${idOf(pull)}/merge`, { head, expected, ...event });
  };
  const check = async (name: string) => {
    const draft = {
      type: "check.completed",
      head,
      name,
      provider: "ci",
      status: "success",
    } as const;
    return await api.call("POST", "/hub/events", await api.signed(pull, "ci", draft), "ci");
  };
  assert.match((await merge()).json.error, /needs the check test/);
  assert.equal((await check("lint")).status, 403);
  assert.deepEqual((await check("test")).json, { ref: pull, commit: writer.repo.refs.get(pull) });
  assert.match((await merge(head)).json.error, /has moved/);
  assert.equal((await merge()).json.commit, head);
  assert.equal(writer.repo.refs.get("refs/heads/main"), head);
  assert.deepEqual(
    api.server.applied.map((updates) => updates.map(({ name }) => name)),
    [["refs/meta/policy"], [pull], [pull, "refs/heads/main"]],
  );
});

Deno.test("a body that is malformed or too large is the client's fault, and changes nothing", async () => {
  using box = new Sandbox();
  await using api = await served(box);
  const flood = new Uint8Array(1024 * 1024 + 1);
  const cases = [
    ["{", 400],
    ["[".repeat(1000) + "]".repeat(1000), 400],
    ['{"payload": "not base64!", "signatures": []}', 400],
    ['{"payload": "e30=", "signatures": ["x"]}', 400],
    [flood, 413],
    [ReadableStream.from([flood]), 413],
  ] as const;
  for (const [body, status] of cases) {
    const response = await api.send("/hub/events", { method: "POST", body });
    assert.equal(response.status, status);
    assert.deepEqual(Object.keys(await response.json()), ["error", "hint"]);
  }
  assert.deepEqual([api.server.applied, box.warnings], [[], []]);
});

Deno.test("a transcript goes up and down only while its session names it", async () => {
  using box = new Sandbox();
  await using api = await served(box);
  const bytes = encode("<script>said</script>\n");
  const hex = sha256(bytes).toHex();
  const session = await api.open("session");
  const path = `/hub/sessions/${idOf(session)}/transcripts/${hex}`;
  const status = async (method: string, body?: Uint8Array<ArrayBuffer>) => {
    const response = await api.send(path, { method, body, as: "claude" });
    await response.body?.cancel();
    return response.status;
  };
  assert.equal(await status("PUT", bytes), 404);

  const transcript = { hash: `sha256:${hex}`, size: bytes.length, media: "text/html" };
  const closed = await api.writer.write(session, "claude", { type: "session.closed", transcript });
  assert.equal(await status("PUT", bytes.toReversed()), 400);
  assert.equal(await status("PUT", new Uint8Array(1000)), 413);
  assert.deepEqual([await status("HEAD"), await status("PUT", bytes)], [404, 200]);
  assert.equal(await status("HEAD"), 200);
  const response = await api.send(path);
  assert.equal(response.headers.get("Content-Type"), "application/octet-stream");
  assert.deepEqual(await response.bytes(), bytes);

  await api.writer.redact(session, "operator", closed);
  assert.deepEqual([await status("GET"), await status("PUT", bytes)], [404, 404]);
});

Deno.test("the OpenAPI document has every route but the pages", async () => {
  using box = new Sandbox();
  await using server = serveInProcess(box);
  const { paths } = await (await fetch(`${server.url}/openapi.json`)).json();
  const operations = Object.values(paths).flatMap(Object.values);
  assert.deepEqual(
    operations.map(({ operationId }) => operationId).sort(),
    ROUTES.map(({ name }) => name).filter((name) => name !== "page").sort(),
  );
  const { parameters, responses } = paths["/{repo}/hub/tasks"].get;
  assert.partialDeepStrictEqual(parameters.find(({ name }) => name === "limit").schema, {
    maximum: 100,
  });
  const { schema } = responses[200].content["application/json"];
  assert.equal(schema.properties.items.items.properties.title.type, "string");
});
