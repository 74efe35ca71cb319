import assert from "node:assert/strict";
import { encode } from "../src/bytes.ts";
import { listFolder } from "../src/files.ts";
import { shellQuote } from "../src/program.ts";
import { HubWriter, keyOf } from "./support/hub.ts";
import { writeTestKey } from "./support/keys.ts";
import { Sandbox, WAYMARK } from "./support/sandbox.ts";
import { credentialFor, eventually, startServer, withCredential } from "./support/server.ts";
import { onPath, tools } from "./support/tools.ts";

const CODER = ["repo.read", "source.push"];

async function project(box: Sandbox): Promise<HubWriter> {
  box.init("repos/project", "--bare");
  box.init("work");
  box.commit("work", "First", { "a.txt": "a\n" });
  return await HubWriter.create(box, "repos/project", { claude: CODER });
}

for (const newGit of [false, true]) {
  Deno.test({
    name: `stock git ${newGit ? "2.56 " : ""}pushes and clones by credential and by helper`,
    ignore: newGit && !tools.newGit,
  }, async () => {
    using box = new Sandbox({ newGit });
    const writer = await project(box);
    const key = await writeTestKey(box.root, "claude");
    await using server = await startServer(box, { root: "repos" });
    const url = `${server.url}/project`;

    const flags = ["--key", key.path, "--capability", CODER.join()];
    const token = await box.ok("repos", "credential", "project", ...flags);
    // The curl in newer builds of git forgets a user name that has no password.
    const withToken = newGit ? withCredential(url, token) : url.replace("://", `://${token}@`);
    box.git("work", "push", withToken, "main");

    const helper = `!${WAYMARK.map(shellQuote).join(" ")} credential-helper --key ${key.path}`;
    box.git(".", "config", "--global", `credential.${server.url}.helper`, helper);
    box.git(".", "config", "--global", `credential.${server.url}.useHttpPath`, "true");
    box.git(".", "clone", `${url}.git`, "clone");
    const second = box.commit("clone", "Second");
    box.git("clone", "push");
    assert.equal(writer.repo.refs.get("refs/heads/main"), second);

    await writer.revoke("claude", "left");
    const refused = await box.run(["git", "fetch"], { cwd: "clone" });
    assert.match(refused.stderr, /this key is revoked/);

    assert.equal(await server.stop(), 0);
    assert.match(
      server.stderr,
      new RegExp(`127.0.0.1 SHA256:\\S+ POST /project/git-receive-pack 200`),
    );
    assert.doesNotMatch(server.stderr, /hub1\.|warning/);
  });
}

Deno.test("the credential helper binds to git's host, and says when git names no path", async () => {
  using box = new Sandbox();
  await project(box);
  const { path } = await writeTestKey(box.root, "claude");
  const ask = (operation: string, input: string) =>
    box.waymark("repos", ["credential-helper", operation, "--key", path], { input });

  const { stdout } = await ask(
    "get",
    "protocol=https\nhost=Hub.Example.com:8443\npath=project.git\n\n",
  );
  const [, payload] = /^username=chr33s-git\npassword=hub1\.([\w-]+)\.[\w-]+\n$/.exec(stdout)!;
  const claim = JSON.parse(atob(payload.replaceAll("-", "+").replaceAll("_", "/")));
  assert.equal(claim.audience, "hub.example.com:8443");
  assert.deepEqual(claim.capabilities, CODER);

  const pathless = await ask("get", "protocol=https\nhost=hub.example.com\n");
  assert.match(pathless.stderr, /credential\.useHttpPath/);
  assert.equal(pathless.stdout, "");
  assert.deepEqual(await ask("store", "password=x\n"), { code: 0, stdout: "", stderr: "" });
});

Deno.test("SIGTERM lets a push that has begun finish, and waits for no idle client", async () => {
  using box = new Sandbox();
  const writer = await project(box);
  await using server = await startServer(box, { root: "repos" });
  const head = box.git("work", "rev-parse", "HEAD");
  const command = `${"0".repeat(40)} ${head} refs/heads/main\0report-status`;
  box.write("revs", `${head}\n`);
  await box.run(["sh", "-c", "git pack-objects -q --revs --stdout <../revs >../pack"], {
    cwd: "work",
  });

  const body = new TransformStream<Uint8Array, Uint8Array>();
  const sender = body.writable.getWriter();
  const token = await credentialFor(writer.hub, await keyOf("claude"));
  const answer = fetch(`${server.url}/project/git-receive-pack`, {
    method: "POST",
    headers: { Authorization: `Bearer ${token}` },
    body: body.readable,
  });
  await sender.write(encode(`${(command.length + 4).toString(16).padStart(4, "0")}${command}0000`));
  using stalled = await Deno.connect({ hostname: "127.0.0.1", port: server.port });
  await stalled.write(encode("GET /never-finished"));
  // Connections are accepted in order, so once a later one is answered, the push is in flight.
  await (await fetch(`${server.url}/health`)).text();

  server.signal("SIGTERM");
  await eventually("new requests to be turned away", async () => {
    const response = await fetch(`${server.url}/health`);
    return (await response.text()).includes("stopping") && response.status === 503;
  });
  await sender.write(Deno.readFileSync(box.path("pack")));
  await sender.close();
  assert.match(await (await answer).text(), /ok refs\/heads\/main/);
  assert.equal(await server.exited, 0);
  assert.equal(writer.repo.refs.get("refs/heads/main"), head);
});

Deno.test("a server that ran out of file descriptors answers again when it has some", async () => {
  using box = new Sandbox();
  const program = ["sh", "-c", 'ulimit -n 200; exec "$@"', "sh", ...WAYMARK];
  await using server = await startServer(box, { program });
  const connect = () => Deno.connect({ hostname: "127.0.0.1", port: server.port });
  const crowd = await Promise.all(Array.from({ length: 200 }, connect));
  await server.says(/could not accept a connection: Too many open files/);
  for (const socket of crowd) socket.close();
  assert.equal((await (await fetch(`${server.url}/health`)).json()).status, "ok");
});

Deno.test({ name: "--cert serves git over TLS", ignore: !onPath("openssl") }, async () => {
  using box = new Sandbox();
  const writer = await project(box);
  const made = await box.run(
    ("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem " +
      "-out cert.pem -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1 " +
      "-addext basicConstraints=CA:false").split(" "),
  );
  assert.equal(made.code, 0, made.stderr);
  const flags = ["--cert", "cert.pem", "--cert-key", "key.pem"];
  await using server = await startServer(box, { root: "repos", flags });
  assert.match(server.url, /^https:/);

  const audience = new URL(server.url).host;
  const token = await credentialFor(writer.hub, await keyOf("claude"), CODER, { audience });
  box.write("work/big", crypto.getRandomValues(new Uint8Array(65_536)));
  const head = box.commit("work", "Big");
  const settings = ["-c", `http.sslCAInfo=${box.path("cert.pem")}`, "-c", "http.postBuffer=65536"];
  box.git("work", ...settings, "push", withCredential(`${server.url}/project`, token), "main");
  assert.equal(writer.repo.refs.get("refs/heads/main"), head);

  // Waymark's own requests trust what git is told to trust.
  box.git(".", "config", "--global", "http.sslCAInfo", box.path("cert.pem"));
  const key = ["--key", (await writeTestKey(box.root, "operator")).path, "-c", "repo.admin"];
  const admin = await box.ok(".", "credential", `${server.url}/project`, ...key);
  const remotely = ["--server", server.url, "--token", admin];
  assert.equal(await box.ok(".", "webhook", "list", "project", ...remotely), "[]");
});

Deno.test("a server that cannot start says why", async () => {
  using box = new Sandbox();
  using taken = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  box.write("junk.pem", "junk");
  const cases = [
    [["--port", `${taken.addr.port}`], 1, /cannot listen on 127.0.0.1:\d+: .*in use/],
    [["--port", "65536"], 2, /"65536" is not a port/],
    [["--root", "gone"], 1, /gone is not a folder/],
    [["--cert", "junk.pem"], 2, /--cert and --cert-key go together/],
    [["--cert", "junk.pem", "--cert-key", "junk.pem"], 1, /junk.pem holds no CERTIFICATE/],
    [["--url", "https://example.com/git"], 2, /--url: it takes a scheme, a host/],
    [["--hostname", "localhost:8080"], 2, /is not a bare name or address/],
    [["--hostname", "http://localhost"], 2, /is not a bare name or address/],
  ] as const;
  for (const [flags, code, message] of cases) {
    const ran = await box.waymark(".", ["serve", ...flags]);
    assert.match(ran.stderr, message);
    assert.equal(ran.code, code);
  }
});

Deno.test("a server that is started inside a repository says that it has none to serve", async () => {
  using box = new Sandbox();
  await project(box);
  await using server = await startServer(box, { root: "repos/project" });
  await server.says(/warning: there is no bare repository directly under/);
});

Deno.test("the pages are served by the scoped worker, to those who may read", async () => {
  using box = new Sandbox();
  const writer = await project(box);
  const head = box.commit("work", "Add **code**", {
    "a.ts": "const a = 1;\n",
    "README.md": "# Hi\n",
  });
  box.git("work", "push", "--quiet", "../repos/project", "main");
  box.init("repos/plain", "--bare");
  await using server = await startServer(box, { root: "repos" });
  const token = await credentialFor(writer.hub, await keyOf("claude"));
  const get = async (path: string, headers = {}) => {
    const response = await fetch(server.url + path, { headers });
    return { status: response.status, text: await response.text() };
  };

  const index = (await get("/")).text;
  assert.deepEqual([index.includes('"/plain/"'), index.includes("/project")], [true, false]);
  for (const page of ["", "/", "/tasks", "/points", `/commit/${head}`, `/tree/${head}/a.ts`]) {
    assert.equal((await get(`/project${page}`)).status, 401);
    const signedIn = await get(`/project${page}`, { Authorization: `Basic ${btoa(`:${token}`)}` });
    assert.equal(signedIn.status, 200, `${page}\n${server.stderr}`);
  }

  await writer.revoke("claude", "left");
  const saved = { Authorization: `Basic ${btoa(`:${token}`)}` };
  assert.equal((await get("/project/", saved)).status, 403);
  const inBrowser = await get("/project/", { ...saved, Accept: "text/html" });
  assert.equal(inBrowser.status, 401, "a browser is asked for another credential");
  assert.match(inBrowser.text, /this key is revoked/);
});

Deno.test("webhooks are delivered for pushes, and a retry survives a restart", async () => {
  using box = new Sandbox();
  const writer = await project(box);
  let status = 200;
  const delivered: string[] = [];
  await using receiver = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    async (request) => {
      const { refs: [{ ref }] } = await request.json();
      if (status === 200) delivered.push(ref);
      return new Response(null, { status });
    },
  );
  await using first = await startServer(box, { root: "repos" });
  const token = await credentialFor(writer.hub, await keyOf("operator"));
  const push = (branch: string) =>
    box.git("work", "push", withCredential(`${first.url}/project`, token), `main:${branch}`);
  const remotely = ["--server", first.url, "--token", token];
  const hook = [`http://127.0.0.1:${receiver.addr.port}/`, "--secret", "sixteen characters"];
  const { id } = JSON.parse(await box.ok(".", "webhook", "add", "project", ...hook, ...remotely));
  assert.equal(JSON.parse(await box.ok("repos", "webhook", "list", "project"))[0].id, id);
  const bare = await box.waymark(".", ["webhook", "list", "project", "--server", first.url]);
  assert.equal(bare.code, 3);
  assert.match(bare.stderr, /hint: give --token/);
  for (const flags of [["--token", token], ["--server", `localhost:${first.port}`]]) {
    assert.equal((await box.waymark("repos", ["webhook", "list", "project", ...flags])).code, 2);
  }

  push("one");
  await eventually("the first delivery", () => delivered.length === 1);
  status = 503;
  push("two");
  const attempts = () => box.ok(".", "webhook", "deliveries", "project", ...remotely);
  await eventually("a failure", async () => (await attempts()).includes("retrying"));
  await first.stop("SIGKILL");

  status = 200;
  await using _second = await startServer(box, { root: "repos" });
  await eventually("the retry", () => delivered.includes("refs/heads/two"));
  assert.equal(delivered[0], "refs/heads/one");
  await box.ok("repos", "webhook", "remove", "project", id.slice(0, 8));
  assert.equal(await box.ok("repos", "webhook", "list", "project"), "[]");
});

Deno.test("a server compacts a repository by itself, and checks one when an admin asks", async () => {
  using box = new Sandbox();
  const writer = await project(box);
  const { objects, database } = writer.repo;
  for (let index = 0; index < 60; index++) {
    box.write("ids", `${objects.write("blob", encode(`${index}`))}\n`);
    await box.run(["sh", "-c", "git pack-objects -q objects/pack/pack <../../ids"], {
      cwd: "repos/project",
    });
  }
  const packs = () =>
    listFolder(`${database.folder}/pack`).filter(({ name }) => name.endsWith(".idx"));
  assert.equal(packs().length, 60);
  await using server = await startServer(box, { root: "repos" });
  const token = await credentialFor(writer.hub, await keyOf("operator"));
  const send = async (method: string, path: string, body?: string) => {
    const headers = { Authorization: `Bearer ${token}` };
    return await (await fetch(`${server.url}/project${path}`, { method, headers, body })).json();
  };
  await send("PUT", "/policy", "{}");
  assert.equal((await send("POST", "/fsck")).ok, true);
  assert.ok(packs().length < 5, "the gc that the write set off ran before the fsck");
  assert.equal((await send("POST", "/gc")).unreachable, 60);
  assert.doesNotMatch(server.stderr, /warning/);
});

Deno.test("a credential minted for a URL needs no clone, and is good at that host alone", async () => {
  using box = new Sandbox();
  await project(box);
  const { path } = await writeTestKey(box.root, "claude");
  await using server = await startServer(box, {
    root: "repos",
    flags: ["--hostname", "localhost"],
  });
  await using twin = await startServer(box, { root: "repos" });
  const token = await box.ok(".", "credential", `${server.url}/project`, "--key", path);
  const whoami = async (url: string, as = token) =>
    await (await fetch(`${url}/project/whoami`, { headers: { Authorization: `Bearer ${as}` } }))
      .json();
  assert.deepEqual((await whoami(server.url)).capabilities, ["repo.read"]);
  assert.match((await whoami(twin.url)).error, /for another host/);

  const mint = (...flags: string[]) =>
    box.waymark("repos", ["credential", "project", "--key", path, ...flags]);
  assert.match((await mint("-c", "hub.merge")).stderr, /warning: hub.merge is not granted/);
  assert.match((await mint("-c", "repo.raed")).stderr, /"repo.raed" is not a capability/);
  assert.equal((await mint("--ttl", "2d")).code, 2);
  assert.equal((await mint("--host", "a b")).code, 2);
  const pasted = await mint("--host", `localhost:${server.port}/project`);
  assert.equal((await whoami(server.url, pasted.stdout.trim())).member, true);
  const elsewhere = ["credential", `${server.url}/project`, "--key", path, "--host", "other"];
  assert.match((await box.waymark(".", elsewhere)).stderr, /bound to that URL's host/);
});
