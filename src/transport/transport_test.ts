/** The one contract that every transport keeps, checked against stock git on the other side. */
import { deepEqual, equal, match, notEqual, ok, rejects } from "node:assert/strict";
import { gitHttpBackend, listen, sshAlias } from "../../tests/support/remotes.ts";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { eventually } from "../../tests/support/server.ts";
import { tools } from "../../tests/support/tools.ts";
import { Quarantine } from "../git/objects/quarantine.ts";
import { plainTransport } from "./disk.ts";
import { gitTransport } from "./git/transport.ts";
import { Endpoint } from "./http/endpoint.ts";
import { HttpTransport } from "./http/transport.ts";

const byGit = (repo, url) => gitTransport(repo, { name: url, url });
const builtIn = (repo, url) => new HttpTransport(repo, new Endpoint(repo, { name: url, url }));
const folder = (box) => box.root;
const http = (box, stack) => stack.use(listen((request) => gitHttpBackend(box, request))).url;
const ssh = async (box) => (await sshAlias(box, "vm"), `vm:${box.root}`);

const TRANSPORTS = [
  { name: "git, to a path", serve: folder, open: byGit },
  { name: "git 2.56, with SHA-256", serve: folder, open: byGit, format: "sha256", newGit: true },
  { name: "git, over SSH", serve: ssh, open: byGit, ignore: !tools.sshd },
  { name: "git, over HTTP", serve: http, open: byGit },
  {
    name: "the disk",
    serve: folder,
    open: (repo, url) => plainTransport(repo, { name: url, url }),
  },
  { name: "built-in HTTP", serve: http, open: builtIn },
  { name: "built-in HTTP, with SHA-256", serve: http, open: builtIn, format: "sha256" },
];

for (const { name, serve, open, format = "sha1", newGit, ignore } of TRANSPORTS) {
  Deno.test(`transport: ${name}`, { ignore: ignore || (newGit && !tools.newGit) }, async (t) => {
    using box = new Sandbox({ newGit });
    await using stack = new AsyncDisposableStack();
    box.init("remote", "--bare", `--object-format=${format}`);
    box.init("a", `--object-format=${format}`);
    box.init("b", `--object-format=${format}`);
    const base = await serve(box, stack);
    const [a, b] = ["a", "b"].map((clone) => open(box.open(clone), `${base}/remote`));
    const first = box.commit("a", "first", { "file.txt": "one\n" });
    const second = box.commit("a", "second", { "file.txt": "two\n" });
    const [main, log] = ["refs/heads/main", "refs/hub/task/1"];
    const statuses = async (updates, options) =>
      (await a.push(updates, options)).map(({ status }) => status);
    const remoteAt = (ref) => box.open("remote").refs.get(ref);

    await t.step("an empty remote lists nothing", async () => {
      deepEqual(await a.listRefs(["refs/"]), new Map());
    });

    await t.step("a push creates refs, and a listing keeps to its prefixes", async () => {
      const created = [main, log].map((name) => ({ name, from: null, to: first }));
      deepEqual(await statuses(created), ["ok", "ok"]);
      deepEqual(await b.listRefs(["refs/hub/"]), new Map([[log, first]]));
      deepEqual(await b.listRefs([main, "refs/meta/"]), new Map([[main, first]]));
    });

    await t.step(
      "a ref that is not where it was expected stays, with its atomic push",
      async () => {
        const updates = [{ name: main, from: first, to: second }, {
          name: log,
          from: null,
          to: second,
        }];
        const [bystander, loser] = await statuses(updates, { atomic: true });
        ok(bystander === "aborted" || bystander === "stale", bystander);
        equal(loser, "stale");
        deepEqual([remoteAt(main), remoteAt(log)], [first, first]);
        deepEqual(await statuses(updates), ["ok", "stale"]);
        deepEqual([remoteAt(main), remoteAt(log)], [second, first]);
      },
    );

    await t.step("a survey's mark stays until a ref moves", async () => {
      const markNow = () => eventually("a mark", async () => (await a.survey(["refs/hub/"])).mark);
      const mark = await markNow();
      equal(await markNow(), mark);
      await statuses([{ name: "refs/hub/task/2", from: null, to: first }]);
      notEqual(await markNow(), mark);
    });

    await t.step("a fetch can wait in quarantine, and moves no ref", async () => {
      const repo = box.open("b");
      {
        using into = new Quarantine(repo);
        await b.fetch([{ name: log, id: first }], { into });
        ok(into.has(first));
      }
      ok(!repo.objects.has(first));
      await b.fetch([{ name: log, id: first }]);
      await b.fetch([{ name: main, id: second }], { haves: [first] });
      equal(box.git("b", "show", `${second}:file.txt`), "two");
      equal(box.git("b", "for-each-ref"), "");
      box.git("b", "fsck", "--strict");
    });

    await t.step("a ref that moved on after it was listed is still fetched", async () => {
      box.init("c", `--object-format=${format}`);
      box.git("remote", "update-ref", "-d", log);
      await open(box.open("c"), `${base}/remote`).fetch([{ name: main, id: first }]);
      equal(box.git("c", "show", `${first}:file.txt`), "one");
    });

    await t.step("a refusal is told from a lost race, and a ref can be deleted", async () => {
      const hook = '#!/bin/sh\ntest "$1" != refs/heads/closed\n';
      box.write("remote/hooks/update", hook, 0o755);
      const created = ["closed", "open"].map((name) => ({
        name: `refs/heads/${name}`,
        from: null,
        to: first,
      }));
      const [closed, opened] = await a.push(created);
      deepEqual([closed.status, opened.status], ["refused", "ok"]);
      match(closed.reason, /hook declined/);
      deepEqual(await statuses([{ name: "refs/heads/open", from: first, to: null }]), ["ok"]);
      equal(remoteAt("refs/heads/open"), null);
    });

    await t.step("a remote that is not there is an error, never an empty list", async () => {
      await rejects(open(box.open("a"), `${base}/absent`).listRefs(["refs/"]), /absent/);
    });
  });
}
