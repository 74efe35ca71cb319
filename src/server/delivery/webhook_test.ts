import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { Sandbox } from "../../../tests/support/sandbox.ts";
import { deliveryJournal } from "../../verbs/serve/deliveries.ts";
import { addWebhook, readSubscribers } from "../../verbs/serve/webhooks.ts";
import { queuePush } from "./outbox.ts";
import { deliverOutbox } from "./webhook.ts";

const SECRET = "sixteen characters";
const START = new Date("2027-01-02T10:00:00Z");

/** A repository folder with one webhook, and the receiver behind it. */
function receiver(respond: (request: Request) => Response | Promise<Response>) {
  const box = new Sandbox();
  const repo = { commonDir: box.root };
  const received: { path: string; headers: Headers; body: string }[] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const headers = new Headers(request.headers);
    received.push({ path: new URL(request.url).pathname, headers, body: await request.text() });
    return respond(request);
  });
  addWebhook(repo, { url: `http://127.0.0.1:${server.addr.port}/hook`, secret: SECRET }, START);
  return {
    received,
    push: (name: string) => queuePush(repo, [{ name, from: null, to: "a".repeat(40) }], START),
    deliver: ({ now = START, timeoutMs = 30_000 } = {}) =>
      deliverOutbox(repo, readSubscribers(repo)[0], {
        now: () => now,
        stop: new AbortController().signal,
        timeoutMs,
      }),
    log: () => deliveryJournal(repo).list().reverse(),
    async [Symbol.asyncDispose]() {
      await server.shutdown();
      box[Symbol.dispose]();
    },
  };
}

Deno.test("a push is posted once, as compact JSON under an HMAC of its bytes", async () => {
  await using hook = receiver(() => new Response());
  hook.push("refs/heads/main");
  assert.deepEqual(await hook.deliver(), {});
  await hook.deliver();
  const [{ headers, body }, ...more] = hook.received;
  assert.deepEqual(more, []);
  assert.equal(
    body,
    `{"event":"push","refs":[{"ref":"refs/heads/main","before":null,"after":"${"a".repeat(40)}"}]}`,
  );
  assert.equal(headers.get("x-event"), "push");
  const digest = createHmac("sha256", SECRET).update(body).digest("hex");
  assert.equal(headers.get("x-signature-256"), `sha256=${digest}`);
});

Deno.test("a passing failure is retried, in order, at waits that double", async () => {
  const statuses = [503, 429, 200, 200];
  await using hook = receiver(() => new Response(null, { status: statuses.shift() }));
  hook.push("refs/heads/first");
  hook.push("refs/heads/second");
  const wait = async () => (await hook.deliver()).retryAt!.getTime() - START.getTime();
  assert.deepEqual([await wait(), await wait()], [200, 400]);
  await hook.deliver();
  const refs = hook.received.map(({ body }) => JSON.parse(body).refs[0].ref.slice(11));
  assert.deepEqual(refs, ["first", "first", "first", "second"]);
  assert.equal(new Set(hook.received.map(({ headers }) => headers.get("x-delivery"))).size, 2);
  assert.deepEqual(
    hook.log().map(({ attempt, outcome }) => `${attempt} ${outcome}`),
    ["1 retrying", "2 retrying", "3 delivered", "1 delivered"],
  );
});

Deno.test("a redirect is not followed, and not retried", async () => {
  await using hook = receiver(({ url }) => Response.redirect(new URL("/elsewhere", url), 307));
  hook.push("refs/heads/main");
  assert.deepEqual(await hook.deliver(), {});
  assert.deepEqual(hook.received.map(({ path }) => path), ["/hook"]);
  assert.equal(hook.log()[0].outcome, "abandoned");
});

Deno.test("a receiver that stalls is timed out, and after a day given up", async () => {
  const released = Promise.withResolvers<Response>();
  await using hook = receiver(async () => (await released.promise).clone());
  hook.push("refs/heads/main");
  hook.push("refs/heads/behind");
  await hook.deliver({ timeoutMs: 50 });
  await hook.deliver({ timeoutMs: 50, now: new Date(START.getTime() + 86_400_000) });
  released.resolve(new Response());
  assert.ok(hook.received.every(({ body }) => !body.includes("behind")));
  assert.deepEqual(
    hook.log().map(({ outcome, error }) => [outcome, error]),
    [["retrying", "no answer in 50 ms"], ...Array(2).fill(["abandoned", "no answer in 50 ms"])],
  );
});

Deno.test("a webhook needs https, a real host name and a long secret", () => {
  using box = new Sandbox();
  const add = (url: string, secret = SECRET) =>
    addWebhook({ commonDir: box.root }, { url, secret }, START);
  assert.throws(() => add("http://example.com/"), /must be https/);
  assert.throws(() => add("file:///tmp/x"), /must be https/);
  assert.throws(() => add("https://*.example.com/"), /not a host's name/);
  assert.throws(() => add("https://user:pass@example.com/"), /cannot hold a password/);
  assert.throws(() => add("https://example.com/", "short"), /at least 16/);
  assert.deepEqual(Object.keys(add("https://example.com/")), ["id", "url", "created_at"]);
  assert.equal(Deno.statSync(box.path("webhooks.json")).mode! & 0o077, 0);
});
