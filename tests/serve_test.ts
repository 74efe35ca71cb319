import assert from "node:assert/strict";
import { encode } from "../src/bytes.ts";
import { HubWriter, keyOf } from "./support/hub.ts";
import { writeTestKey } from "./support/keys.ts";
import { Sandbox, WAYMARK } from "./support/sandbox.ts";
import { credentialFor, eventually, startServer, withCredential } from "./support/server.ts";
import { onPath, tools } from "./support/tools.ts";
import { shellQuote } from "../src/program.ts";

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

Deno.test("SIGTERM lets a push that has begun finish", async () => {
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

Deno.test({ name: "--cert serves git over TLS", ignore: !onPath("openssl") }, async () => {
  using box = new Sandbox();
  const writer = await project(box);
  const made = await box.run(
    ("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem " +
      "-out cert.pem -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1").split(" "),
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
});

Deno.test("a server that cannot start says why", async () => {
  using box = new Sandbox();
  using taken = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  box.write("junk.pem", "junk");
  const cases = [
    [["--port", `${taken.addr.port}`], 1, /cannot listen on 127.0.0.1:\d+: .*in use/],
    [["--root", "gone"], 1, /gone is not a folder/],
    [["--cert", "junk.pem"], 2, /--cert and --cert-key go together/],
    [["--cert", "junk.pem", "--cert-key", "junk.pem"], 1, /junk.pem holds no CERTIFICATE/],
    [["--url", "https://example.com/git"], 2, /--url takes a scheme, a host/],
  ] as const;
  for (const [flags, code, message] of cases) {
    const ran = await box.waymark(".", ["serve", ...flags]);
    assert.match(ran.stderr, message);
    assert.equal(ran.code, code);
  }
});
