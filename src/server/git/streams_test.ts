import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import {
  commandBody,
  gitAnswer,
  gitRequest,
  pushBody,
} from "../../../tests/support/git_requests.ts";
import {
  commitOf,
  growHistory,
  made,
  noise,
  packOf,
  treeOf,
} from "../../../tests/support/packs.ts";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { eventually, serveInProcess } from "../../../tests/support/server.ts";
import { concat, encode } from "../../bytes.ts";
import { ifPresent, listFolder } from "../../files.ts";
import { bodyOf, discard, streamOf } from "./streams.ts";

const blob = made("blob", noise(3_000_000, 1));
const tree = treeOf(["100644 large", blob.id]);
const commit = commitOf(tree.id);
const PUSH = pushBody(
  [{ name: "refs/heads/main", from: null, to: commit.id }],
  packOf(commit, tree, blob),
);

Deno.test("a small body that is streamed takes a small buffer, and a large one few reads", async () => {
  const buffersFor = async (size: number, type?: "bytes") => {
    const sent = noise(size, 1);
    const body = new ReadableStream({
      type,
      start(controller) {
        controller.enqueue(sent.slice());
        controller.close();
      },
    });
    const request = new Request("http://example.com", { method: "POST", body });
    const chunks = await Array.fromAsync(bodyOf(request));
    assert.deepEqual(concat(chunks), sent);
    return chunks.map(({ buffer }) => buffer.byteLength / 1024);
  };
  assert.deepEqual(await buffersFor(1024, "bytes"), [4]);
  assert.deepEqual(await buffersFor(140_000, "bytes"), [4, 16, 64, 64]);
  assert.deepEqual(await buffersFor(1024), [1]);
});

Deno.test("a client that goes silent, sending or taking, is cut off", async () => {
  const silent = new Request("http://example.com", { method: "POST", body: new ReadableStream() });
  await assert.rejects(discard(bodyOf(silent, 5)), /went silent/);

  const { promise: ended, resolve } = Promise.withResolvers<void>();
  async function* endless() {
    try {
      while (true) yield new Uint8Array(1);
    } finally {
      resolve();
    }
  }
  const stream = streamOf(endless(), 5);
  await ended;
  await assert.rejects(Array.fromAsync(stream), /stopped reading/);
});

Deno.test("a push that hangs up leaves nothing, and holds up no other", async () => {
  using box = new Sandbox();
  const packs = `${box.init("repo", "--bare")}/objects/pack`;
  await using server = serveInProcess(box, { open: true });
  const { hostname, port, host } = new URL(server.url);
  const connection = await Deno.connect({ hostname, port: Number(port) });
  const head = `POST /repo/git-receive-pack HTTP/1.1\r\nHost: ${host}\r\n` +
    `Content-Type: application/x-git-receive-pack-request\r\nContent-Length: ${PUSH.length}\r\n\r\n`;
  const start = concat([encode(head), PUSH.subarray(0, 2_000_000)]);
  await ReadableStream.from([start]).pipeTo(connection.writable, { preventClose: true });
  await eventually("the start of the pack", () => listFolder(packs).length === 1);

  assert.match(
    await gitAnswer(`${server.url}/repo`, "git-receive-pack", PUSH),
    /ok refs\/heads\/main/,
  );
  connection.close();
  await eventually("only the finished pack", () => listFolder(packs).length === 2);
  assert.deepEqual(box.warnings, []);
});

Deno.test("a clone survives a gc under it, and one that hangs up frees its packs", async () => {
  using box = new Sandbox();
  box.init("repo", "--bare");
  await using server = serveInProcess(box, { open: true });
  const url = `${server.url}/repo`;
  await gitAnswer(url, "git-receive-pack", PUSH);
  const tip = await growHistory(box, "repo", 5);
  const clone = () =>
    gitRequest(url, "git-upload-pack", commandBody("fetch", [`want ${tip}`, "done"]));
  const whole = await (await clone()).bytes();

  const [finishing, leaving] = [await clone(), await clone()];
  await leaving.body!.cancel();
  box.git("repo", "gc", "--quiet");
  const { code, stderr } = await box.run(["git", "clone", url, "after"]);
  assert.equal(code, 0, stderr);
  assert.equal((await finishing.bytes()).toHex(), whole.toHex());

  if (Deno.build.os !== "linux") return;
  const isGonePack = ({ name }: Deno.DirEntry) =>
    ifPresent(() => Deno.readLinkSync(`/proc/self/fd/${name}`))?.match(
      `^${box.root}.*\\.pack \\(deleted`,
    );
  await eventually(
    "no removed pack held open",
    () => !listFolder("/proc/self/fd").some(isGonePack),
  );
});

Deno.test("a pack cut short on the server is an error to a clone, never an empty history", async () => {
  using box = new Sandbox();
  box.init("repo", "--bare");
  await growHistory(box, "repo", 40);
  const path = `${box.open("repo").database.packs()[0].stem}.pack`;
  const bytes = Deno.readFileSync(path);
  Deno.removeSync(path);
  box.write(path, bytes.subarray(0, bytes.length >> 1));
  await using server = serveInProcess(box);
  const { code, stderr } = await box.run(["git", "clone", `${server.url}/repo`, "clone"]);
  assert.notEqual(code, 0);
  assert.match(stderr, /remote: objects\/pack\/\S+\.pack is corrupt/);
  assert.match(box.warnings.join(), /a fetch failed/);
});

Deno.test("a push that cannot be stored is refused by ref, and the next one works", async () => {
  using box = new Sandbox();
  const packs = `${box.init("repo", "--bare")}/objects/pack`;
  Deno.removeSync(packs);
  box.write(packs, "a file where the folder should be");
  await using server = serveInProcess(box, { open: true });
  const push = () => gitAnswer(`${server.url}/repo`, "git-receive-pack", PUSH);
  assert.match(await push(), /ng refs\/heads\/main the server failed/);
  assert.match(box.warnings.join(), /a push failed/);
  Deno.removeSync(packs);
  assert.match(await push(), /ok refs\/heads\/main/);
});

Deno.test("bodies may be zipped, but not to hide their size, and nonsense gets a 400", async () => {
  using box = new Sandbox();
  box.init("repo", "--bare");
  await using server = serveInProcess(box, { open: true });
  const post = async (service: string, body: Uint8Array, encoding = "gzip") => {
    const headers = {
      "Content-Encoding": encoding,
      "Content-Type": `application/x-${service}-request`,
    };
    const answer = await fetch(`${server.url}/repo/${service}`, {
      method: "POST",
      headers,
      body: concat([body]),
    });
    return `${answer.status} ${await answer.text()}`;
  };
  assert.match(await post("git-receive-pack", gzipSync(PUSH)), /^200 .*ok refs\/heads\/main/s);
  assert.equal(await post("git-receive-pack", encode("0000"), "identity"), "200 ");
  assert.match(
    await post("git-upload-pack", gzipSync(new Uint8Array(40_000_000))),
    /^413 .*at most/,
  );
  assert.match(await post("git-upload-pack", encode("not gzip")), /^400 .*could not be read/);
  for (const service of ["git-upload-pack", "git-receive-pack"]) {
    for (const text of ["", "hello", "0009want", "0009want\n0000"]) {
      assert.match(await post(service, encode(text), "identity"), /^400 error: /, text);
    }
  }
  assert.deepEqual(box.warnings, []);
});
