import assert from "node:assert/strict";
import { HubWriter, keyOf } from "../../tests/support/hub.ts";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { credentialFor, serveInProcess } from "../../tests/support/server.ts";
import { decode, encode } from "../bytes.ts";
import { initRepository } from "../git/repository.ts";
import { nextNonce, parseChallenge } from "../hub/auth/challenge.ts";
import { signEnvelope } from "../hub/auth/envelope.ts";
import type { ServerSettings } from "./settings.ts";

async function served(box: Sandbox, settings: Partial<ServerSettings> = {}) {
  box.init("repos/project", "--bare");
  const writer = await HubWriter.create(box, "repos/project", {
    claude: ["repo.read", "hub.task"],
  });
  const server = serveInProcess(box, { root: "repos", ...settings });

  /** One request exactly as it is written, which `fetch` would tidy. */
  async function raw(line: string, headers: Record<string, string> = {}, body = "") {
    const { host, port } = new URL(server.url);
    const all = { "Host": host, "Connection": "close", "Content-Length": body.length, ...headers };
    const head = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`).join("");
    const connection = await Deno.connect({ hostname: "127.0.0.1", port: Number(port) });
    await connection.write(encode(`${line} HTTP/1.1\r\n${head}\r\n${body}`));
    const text = decode(await new Response(connection.readable).bytes());
    const [top, ...rest] = text.split("\r\n\r\n");
    const fields = top.split("\r\n").slice(1).map((field) => field.split(/: (.*)/, 2));
    return { status: Number(top.split(" ")[1]), headers: new Headers(fields), body: rest.join("") };
  }
  const bearer = async (name: string, terms = {}) => ({
    Authorization: `Bearer ${await credentialFor(writer.hub, await keyOf(name), undefined, terms)}`,
  });
  return { writer, server, raw, bearer, [Symbol.asyncDispose]: server[Symbol.asyncDispose] };
}

Deno.test("a credential is taken as Bearer, as a password and as a user name", async () => {
  using box = new Sandbox();
  await using hub = await served(box);
  const token = await credentialFor(hub.writer.hub, await keyOf("claude"), [
    "repo.read",
    "hub.merge",
  ]);
  const basics = [`x:${token}`, `${token}:`, `${token}:x-oauth-basic`].map(btoa);
  for (const Authorization of [`bearer ${token}`, ...basics.map((pair) => `Basic ${pair}`)]) {
    const { body } = await hub.raw("GET /project/whoami", { Authorization });
    assert.deepEqual(JSON.parse(body).capabilities, ["repo.read"]);
  }
  for (const Authorization of ["Basic !", `Basic ${btoa("a:b")}`, "Bearer", "Digest x"]) {
    assert.equal((await hub.raw("GET /project/whoami", { Authorization })).status, 401);
  }
  assert.equal(JSON.parse((await hub.raw("GET /project/whoami")).body).member, false);
});

Deno.test("a revocation stops a credential that was verified a moment before", async () => {
  using box = new Sandbox();
  await using hub = await served(box);
  const claude = await hub.bearer("claude");
  assert.equal((await hub.raw("GET /project/hub/tasks", claude)).status, 200);
  await hub.writer.revoke("claude", "left");
  assert.equal((await hub.raw("GET /project/hub/tasks", claude)).status, 403);
});

Deno.test("a forged Host header does not make a mirror's credential good here", async () => {
  using box = new Sandbox();
  await using hub = await served(box, { urls: ["https://hub.example.com"] });
  const ask = async (audience: string, Host: string) =>
    (await hub.raw("GET /project/hub/tasks", { Host, ...await hub.bearer("claude", { audience }) }))
      .status;
  assert.equal(await ask("mirror.example.com", "mirror.example.com"), 401);
  assert.equal(await ask("hub.example.com", "127.0.0.1"), 200);
});

Deno.test("an envelope works once, for its own body, and brings the next nonce", async () => {
  using box = new Sandbox();
  await using hub = await served(box);
  const refused = await hub.raw("PUT /project/policy");
  const { nonce, repo } = parseChallenge(refused.headers.get("WWW-Authenticate"))!;
  const put = async (by: string, nonce: string, sent = "{}") => {
    const url = new URL(`${hub.server.url}/project/policy`);
    const terms = { repo, method: "PUT", url, body: encode("{}"), nonce, now: new Date() };
    const Authorization = await signEnvelope((await keyOf(by)).signer, terms);
    return await hub.raw("PUT /project/policy", { Authorization }, sent);
  };
  assert.equal((await put("stranger", nonce)).status, 403, "and does not spend the nonce");
  const accepted = await put("operator", nonce);
  assert.equal(accepted.status, 200);
  assert.match((await put("operator", nonce)).body, /already used/);
  const swapped = await put("operator", nextNonce(accepted.headers)!, '{"public":true}');
  assert.match(swapped.body, /not signed for this body/);
  assert.equal(hub.server.applied.length, 1);
});

Deno.test("no name leads outside the root", async () => {
  using box = new Sandbox();
  await using hub = await served(box);
  box.init("outside", "--bare");
  box.init("repos/inside.git", "--bare");
  box.init("repos/.hidden", "--bare");
  box.init("repos/checkout");
  Deno.symlinkSync(box.path("outside"), box.path("repos/link"));
  const status = async (name: string) =>
    (await hub.raw(`GET /${name}/info/refs?service=git-upload-pack`)).status;
  const names = ["../outside", "..%2Foutside", "%2e%2e%2foutside", "..%5Coutside", "inside%00"];
  for (const name of [...names, "inside.git%2F..%2F..%2Foutside", "link", ".hidden", "checkout"]) {
    assert.equal(await status(name), 404, name);
  }
  assert.deepEqual([await status("inside"), await status("inside.git")], [200, 200]);
  assert.deepEqual(box.warnings, []);
});

Deno.test("a web page can neither write, nor read by pointing its own name at loopback", async () => {
  using box = new Sandbox();
  await using hub = await served(box, { open: true });
  box.init("repos/plain", "--bare");
  const fromPage = { Origin: "https://example.com", ...await hub.bearer("operator") };
  assert.equal((await hub.raw("PUT /project/policy", fromPage, "{}")).status, 403);
  assert.equal((await hub.raw("GET /plain/policy", { Host: "example.com" })).status, 421);
  assert.equal((await hub.raw("GET /plain/policy", { Host: "localhost:2222" })).status, 200);
  assert.equal((await hub.raw("GET /health", { Host: "example.com" })).status, 200);
});

Deno.test("strangers are rationed by address, and members are not", async () => {
  using box = new Sandbox();
  await using hub = await served(box, { anonymousRate: 1, urls: ["https://hub.example.com"] });
  const from = (address: string, more = {}) =>
    hub.raw("GET /project/whoami", { "X-Forwarded-For": `forged, ${address}`, ...more });
  const stranger = await hub.bearer("stranger");
  for (const [index, proof] of [{}, stranger, { Authorization: "Bearer x" }].entries()) {
    const flood = await Promise.all(
      Array.from({ length: 60 }, () => from(`192.0.2.${index}`, proof)),
    );
    assert.equal(flood.find(({ status }) => status === 429)?.headers.get("Retry-After"), "1");
  }
  const claude = await hub.bearer("claude");
  for (let round = 0; round < 40; round++) {
    assert.equal((await from("192.0.2.0", claude)).status, 200);
    assert.equal((await from("192.0.2.0")).status, 200, "as git asks first without its credential");
  }
});

Deno.test("each request is one line of the log, with no credential, and is counted", async () => {
  using box = new Sandbox();
  await using hub = await served(box);
  const operator = await hub.bearer("operator");
  const token = operator.Authorization.split(" ")[1];
  await hub.raw(`GET /project/whoami?token=${token}`, operator);
  await hub.raw(`GET /${token}/a%0Ab%1B`);
  await hub.raw("GET /project/metrics", await hub.bearer("claude"));
  const { fingerprint } = await keyOf("operator");
  assert.deepEqual(
    hub.server.log.slice(0, 2).map((line) => line.split(" ").slice(1, -1).join(" ")),
    [
      `127.0.0.1 ${fingerprint} GET /project/whoami 200`,
      "127.0.0.1 - GET /[credential]/a%0Ab%1B 404",
    ],
  );
  const { body } = await hub.raw("GET /project/metrics", operator);
  assert.match(body, /^waymark_requests_total\{route="metrics",status="403"\} 1$/m);
  assert.match(body, /^waymark_request_seconds_bucket\{route="whoami",le="\+Inf"\} 1$/m);
});

Deno.test("a trust log that cannot be read is an error, never an open repository", async () => {
  using box = new Sandbox();
  await using hub = await served(box, { open: true });
  box.write("repos/project/refs/meta/trust/genesis", `${"1".repeat(40)}\n`);
  const { status, body } = await hub.raw("GET /project/info/refs?service=git-receive-pack");
  assert.equal(status, 500);
  assert.ok(!body.includes(box.root));
  assert.equal(box.warnings.length, 1);
  box.write("repos/project/refs/meta/trust/genesis", "torn");
  assert.ok(!(await hub.raw("GET /project/whoami")).body.includes(box.root));
});

Deno.test("more repositories than stay open are served, and one that is replaced is reopened", async () => {
  using box = new Sandbox();
  await using hub = await served(box);
  for (let index = 0; index < 70; index++) {
    initRepository(box.path(`repos/r${index}`))[Symbol.dispose]();
    assert.equal((await hub.raw(`GET /r${index}/policy`)).status, 200);
  }
  assert.equal((await hub.raw("GET /project/hub/tasks", await hub.bearer("claude"))).status, 200);
  Deno.renameSync(box.path("repos/project"), box.path("old"));
  box.init("repos/project", "--bare", "--object-format=sha256");
  const { body } = await hub.raw("GET /project/info/refs?service=git-upload-pack");
  assert.match(body, /object-format=sha256/);
});
