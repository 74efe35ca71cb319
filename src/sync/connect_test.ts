/** Whatever the user's git can reach, the built-in client can. */
import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { keyOf } from "../../tests/support/hub.ts";
import { writeTestKey } from "../../tests/support/keys.ts";
import { holdsText } from "../../tests/support/points.ts";
import { gitHttpBackend, listen } from "../../tests/support/remotes.ts";
import { AGENT, Peer } from "../../tests/support/replicas.ts";
import { Sandbox } from "../../tests/support/sandbox.ts";
import {
  credentialFor,
  eventually,
  serveInProcess,
  startServer,
  withCredential,
} from "../../tests/support/server.ts";
import { onPath, tools } from "../../tests/support/tools.ts";
import { encode } from "../bytes.ts";
import { putTranscript, transcriptSize } from "../hub/transcripts.ts";
import { parseLogRef } from "../hub/names.ts";
import { chooseRemote } from "../transport/remote.ts";
import { enableHub } from "../verbs/sync/enable.ts";
import { connect } from "./connect.ts";
import { overHttp } from "./hub_client.ts";
import { fetchTranscript } from "./transcripts.ts";

async function hub(box, stack) {
  const served = await Peer.found(box, "project", "--bare");
  await served.open("task");
  const server = stack.use(serveInProcess(box));
  const credential = await credentialFor(served.replica().hub, await keyOf("claude"), [
    "repo.read",
  ]);
  box.init("work");
  return { served, server, credential, url: `${server.url}/project` };
}

const enable = (box, url, ...flags) =>
  box.waymark("work", ["hub", "enable", url, "--yes", ...flags]);

const WAYS_IN = {
  "a key, with no git installed": async (box, { url }) => {
    const { path } = await writeTestKey(box.root, "claude");
    // The offline build needs the PATH once, to unpack itself.
    await box.ok(".", "--version");
    return box.waymark("work", ["hub", "enable", url, "--yes"], {
      env: { PATH: "", WAYMARK_KEY: path },
    });
  },
  "--token": (box, { url, credential }) => enable(box, url, "--token", credential),
  "a credential in the URL": (box, { url, credential }) =>
    enable(box, withCredential(url, credential)),
  "a credential helper": (box, { url, credential }) => {
    const helper = `!f() { echo username=git; echo password=${credential}; }; f`;
    box.git(".", "config", "--global", `credential.${url}.helper`, helper);
    return enable(box, url);
  },
  ".netrc": (box, { url, credential }) => {
    box.write("home/.netrc", `machine 127.0.0.1 login git password ${credential}\n`);
    return enable(box, url);
  },
  "insteadOf and http.extraHeader, from an includeIf": (box, { server, credential }) => {
    const included = box.write(
      "work.gitconfig",
      `[url "${server.url}/"]\ninsteadOf = hub:\n` +
        `[http "${server.url}"]\nextraHeader = Authorization: Bearer ${credential}\n`,
    );
    box.git(".", "config", "--global", "includeIf.gitdir:work/.path", included);
    return enable(box, "hub:project");
  },
};

for (const [name, wayIn] of Object.entries(WAYS_IN)) {
  Deno.test(`a private hub is reached by ${name}`, async () => {
    using box = new Sandbox();
    await using stack = new AsyncDisposableStack();
    const site = await hub(box, stack);
    const { code, stdout, stderr } = await wayIn(box, site);
    equal(code, 0, stderr);
    match(stdout, /\(a hub\)/);
    deepEqual(new Peer(box, "work").refs(), site.served.refs());
    ok(!`${stdout}${box.read("home/.config/chr33s-git/known_repos")}`.includes("hub1."));
  });
}

Deno.test("with no proof, a private hub's refusal says what to bring", async () => {
  using box = new Sandbox();
  await using stack = new AsyncDisposableStack();
  const { url } = await hub(box, stack);
  const { code, stderr } = await enable(box, url);
  equal(code, 3);
  match(stderr, /answered 401[^]*hint: .*key/);
  await rejects(new Peer(box, "work", "stranger").enable({ remote: url }), { kind: "refused" });
  const early = {
    ...new Peer(box, "work").replica(),
    context: box.context("work", () => new Date(0)),
  };
  await rejects(enableHub(early, { remote: url }), { hint: /this machine's clock says 1970/ });
});

Deno.test("git's http.proxy carries every request", async () => {
  using box = new Sandbox();
  await using stack = new AsyncDisposableStack();
  const { server, url } = await hub(box, stack);
  let carried = 0;
  const proxy = stack.use(listen(async (request) => {
    carried++;
    const { pathname, search } = new URL(request.url);
    const { method, headers } = request;
    const body = method === "GET" ? undefined : await request.bytes();
    return await fetch(server.url + pathname + search, { method, headers, body });
  }));
  box.git("work", "config", "http.proxy", proxy.url);
  const { path } = await writeTestKey(box.root, "claude");
  equal((await enable(box, url, "--key", path)).code, 0);
  ok(carried > 0);
  equal(carried, server.log.length);
});

Deno.test("a proxy in the environment is used just where git would use it", async () => {
  using box = new Sandbox();
  await using stack = new AsyncDisposableStack();
  const { url, credential } = await hub(box, stack);
  const proxy = stack.use(listen(() => new Response("no way through", { status: 502 }))).url;
  box.git("work", "remote", "add", "origin", withCredential(url, credential));
  await box.ok("work", "hub", "enable", "--yes");
  const reach = async (env) => {
    const ours = await box.waymark("work", ["hub", "sync"], { env });
    const gits = await box.run(["git", "ls-remote", "origin"], { cwd: "work", env });
    return [ours.code === 0, gits.code === 0];
  };
  deepEqual(await reach({ http_proxy: proxy }), [false, false]);
  deepEqual(await reach({ HTTP_PROXY: proxy }), [true, true]);
  deepEqual(await reach({ http_proxy: proxy, no_proxy: "*" }), [true, true]);
  deepEqual(await reach({ http_proxy: "", all_proxy: proxy }), [true, true]);
  deepEqual(await reach({ all_proxy: "", ALL_PROXY: proxy }), [true, true]);
  deepEqual(await reach({ all_proxy: proxy }), [false, false]);
  box.git("work", "config", "remote.origin.proxy", "");
  deepEqual(await reach({ http_proxy: proxy }), [true, true]);
});

Deno.test("a first redirect is followed, and what was given for one host stays there", async () => {
  using box = new Sandbox();
  await using stack = new AsyncDisposableStack();
  const { served, server, credential } = await hub(box, stack);
  const old = stack.use(listen(({ url }) => {
    const { pathname, search } = new URL(url);
    return Response.redirect(server.url + pathname.replace("old", "project") + search, 301);
  }));
  const url = `${old.url}/old`;
  equal((await enable(box, withCredential(url, credential), "--token", credential)).code, 3);

  const work = new Peer(box, "work");
  equal((await work.enable({ remote: url })).hub, true);
  const task = await work.open("task");
  deepEqual((await work.sync()).pushed, [task]);
  deepEqual(work.refs(), served.refs());
  box.git("work", "config", "http.followRedirects", "false");
  await rejects(work.sync(), /has moved to/);
});

/** A hub over TLS, whose self-signed certificate is `cert.pem`, and a URL with a credential. */
async function secureHub(box, stack, isAuthority) {
  const served = await Peer.found(box, "project", "--bare");
  const { code, stderr } = await box.run(
    ("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem " +
      "-out cert.pem -subj /CN=hub -addext subjectAltName=IP:127.0.0.1 " +
      `-addext basicConstraints=CA:${isAuthority}`).split(" "),
  );
  equal(code, 0, stderr);
  const flags = ["--cert", "cert.pem", "--cert-key", "key.pem"];
  const { url } = stack.use(await startServer(box, { flags }));
  const terms = { audience: new URL(url).host };
  const token = await credentialFor(served.replica().hub, await keyOf("claude"), AGENT, terms);
  box.init("work");
  return { served, url: withCredential(`${url}/project`, token) };
}

const needsOpenssl = { ignore: !onPath("openssl") };

Deno.test("a hub's certificate is checked against git's authorities", needsOpenssl, async () => {
  using box = new Sandbox();
  await using stack = new AsyncDisposableStack();
  const { url } = await secureHub(box, stack, false);
  const cert = box.path("cert.pem");
  const run = (env, ...args) => box.waymark("work", ["hub", ...args], { env });
  match((await run({ GIT_SSL_CAINFO: cert }, "enable", url, "--yes")).stdout, /\(a hub\)/);
  match((await run({}, "sync")).stderr, /certificate[^]*hint: .*sslCAInfo/);
  equal((await run({ SSL_CERT_FILE: cert }, "sync")).stderr, "", "as one of the system's");
  box.git("work", "config", `http.${new URL(url).origin}.sslCAInfo`, cert);
  equal((await run({}, "sync")).stderr, "");
});

for (const newGit of [false, true]) {
  const name = `a hub that only ${
    newGit ? "a new" : "the user's"
  } git reaches still delivers redactions`;
  Deno.test(name, { ignore: needsOpenssl.ignore || (newGit && !tools.newGit) }, async () => {
    using box = new Sandbox({ newGit });
    await using stack = new AsyncDisposableStack();
    const { served, url } = await secureHub(box, stack, true);
    box.env.GIT_SSL_CAINFO = box.path("cert.pem");
    const leaky = await served.open("task", "db7.internal");
    const early = await Peer.join(box, "early", url);
    await served.redact(leaky);
    deepEqual((await early.sync()).fetched, [leaky]);
    ok(!await holdsText(box, "early", "db7.internal"));
    deepEqual((await Peer.join(box, "late", url)).refs(), served.refs());
  });
}

Deno.test("branches are listed where a pushurl sends them", async () => {
  using box = new Sandbox();
  box.init("work");
  box.git("work", "remote", "add", "origin", box.init("upstream", "--bare"));
  box.git("work", "remote", "set-url", "--push", "origin", box.init("fork", "--bare"));
  const update = { name: "refs/heads/main", from: null, to: box.commit("work", "first") };
  const client = { repo: box.open("work"), context: box.context("work") };
  const transport = await connect(client, chooseRemote(client.repo, { direction: "push" }));
  equal((await transport.push([update]))[0].status, "ok");
  deepEqual([...await transport.listRefs(["refs/heads/"])], [[update.name, update.to]]);
});

Deno.test("a forge is reached through git, with its credential helper", async () => {
  using box = new Sandbox();
  const served = await Peer.found(box, "project", "--bare");
  await using forge = listen((request) =>
    request.headers.get("Authorization") === `Basic ${btoa("dev:example")}`
      ? gitHttpBackend(box, request)
      : new Response(null, { status: 401, headers: { "WWW-Authenticate": 'Basic realm="forge"' } })
  );
  const helper = "!f() { echo username=dev; echo password=example; }; f";
  box.git(".", "config", "--global", "credential.helper", helper);
  deepEqual((await Peer.join(box, "work", `${forge.url}/project`)).refs(), served.refs());
});

Deno.test("an answer that is cut short, foreign or a redirect is an error, never an empty list", async () => {
  using box = new Sandbox();
  box.init("work");
  const headers = { "Content-Type": "application/x-git-upload-pack-result" };
  const answers = [
    [() => new Response("", { headers }), /stops early/],
    [() => new Response(`003d${"a".repeat(40)} refs/heads/main\n`, { headers }), /stops early/],
    [() => new Response("003daaaa", { headers }), /middle of a git packet/],
    [() => new Response("0014nonsense refs/x\n0000", { headers }), /not a sha1 id/],
    [() => new Response("000dERR busy\n", { headers }), /said: busy/],
    [() => new Response("<html>sign in</html>"), /not git's protocol/],
    [
      () => new Response(null, { status: 307, headers: { Location: "/new" } }),
      /has moved to \/new/,
    ],
    [() => new Response("the disk is full", { status: 507 }), /507: the disk is full/],
  ];
  for (const [answer, message] of answers) {
    await using server = listen(answer);
    const remote = { name: "origin", url: server.url };
    const { transport } = overHttp(
      { repo: box.open("work"), context: box.context("work") },
      remote,
    );
    await rejects(transport.listRefs(["refs/"]), message);
  }
});

Deno.test("a hub's listing that is known already is left out, and can still be read", async () => {
  using box = new Sandbox();
  await using stack = new AsyncDisposableStack();
  const { served, url } = await hub(box, stack);
  const { transport } = overHttp(new Peer(box, "work").replica(), { name: url, url });
  const look = (known) => transport.survey(["refs/hub/"], known);
  const mark = await eventually("a mark that holds", async () => {
    const { mark } = await look();
    return (await look(mark)).mark === mark && mark;
  });
  const listed = async (survey) => Object.fromEntries(await survey.read());
  deepEqual(await listed(await look(mark)), served.refs(["refs/hub/"]));

  await served.open("task");
  const later = await look(mark);
  ok(later.mark !== mark);
  deepEqual(await listed(later), served.refs(["refs/hub/"]));
});

Deno.test("a transcript travels only when it is asked for", async () => {
  using box = new Sandbox();
  await using stack = new AsyncDisposableStack();
  const { url } = await hub(box, stack);
  const a = await Peer.join(box, "a", url, { sessions: true });
  const session = await a.open("session");
  const { hash, size } = await putTranscript(box.open("a"), [encode('{"said":"hello"}\n')]);
  const transcript = { hash, size, media: "application/jsonl" };
  await (await a.writer()).write(session, "claude", { type: "session.closed", transcript });
  await a.sync();
  const b = await Peer.join(box, "b", url, { sessions: true });
  const { id } = parseLogRef(session);
  equal(await fetchTranscript(b.replica(), id, hash), false);

  deepEqual((await a.sync({ transcripts: true })).transcripts, [hash]);
  deepEqual((await a.sync({ transcripts: true })).transcripts, []);
  equal(await fetchTranscript(b.replica(), id, hash), true);
  equal(transcriptSize(box.open("b"), hash), size);

  await a.redact(session);
  await a.sync();
  await b.sync({ transcripts: true });
  for (const name of ["a", "b", "project"]) equal(transcriptSize(box.open(name), hash), null, name);
});

Deno.test("in a plain clone, a public hub is shown the credential, and the pre-push hook runs", async () => {
  using box = new Sandbox();
  await using stack = new AsyncDisposableStack();
  const { served, url } = await hub(box, stack);
  const operator = await writeTestKey(box.root, "operator");
  await box.ok("project", "hub", "policy", "set", "--public", "--key", operator.path);
  const session = await served.open("session");
  const remote = {
    name: "origin",
    url: withCredential(url, await credentialFor(served.replica().hub, operator)),
  };
  const transport = await connect({ repo: box.open("work"), context: box.context("work") }, remote);
  ok((await transport.listRefs(["refs/"])).has("refs/meta/trust/genesis"));
  ok((await transport.listRefs(["refs/hub/session/"])).has(session));

  const update = { name: "refs/heads/main", from: null, to: box.commit("work", "first") };
  const hook = (code) =>
    box.write("work/.git/hooks/pre-push", `#!/bin/sh\necho "$1"; cat; exit ${code}\n`, 0o755);
  hook(1);
  await rejects(
    transport.push([update]),
    new RegExp(`said no: origin\\nrefs/heads/main ${update.to}`),
  );
  equal(box.open("project").refs.get(update.name), null);
  hook(0);
  equal((await transport.push([update]))[0].status, "ok");

  // With hooks turned off, a file of that name in the work tree is no hook.
  box.git("work", "config", "core.hooksPath", "");
  box.write("work/pre-push", "#!/bin/sh\nexit 1\n", 0o755);
  const unhooked = await connect({ repo: box.open("work"), context: box.context("work") }, remote);
  equal((await unhooked.push([{ ...update, name: "refs/heads/other" }]))[0].status, "ok");
});
