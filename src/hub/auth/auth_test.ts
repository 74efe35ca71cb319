import assert from "node:assert/strict";
import { testKey } from "../../../tests/support/keys.ts";
import { encode } from "../../bytes.ts";
import { formatChallenge, parseChallenge } from "./challenge.ts";
import { checkCredential, mintCredential, openCredential } from "./credential.ts";
import { checkBody, checkCommands, openEnvelope, signEnvelope } from "./envelope.ts";
import { Nonces } from "./nonces.ts";
import { sealProof } from "./proof.ts";

const claude = await testKey("claude");
const now = new Date("2027-01-02T10:00:00Z");
const after = (seconds: number) => new Date(now.getTime() + seconds * 1000);
const here = { repo: "SHA256:project", hosts: ["hub.example.com"], now };
const terms = { repo: here.repo, capabilities: ["repo.read"], ttlSeconds: 60, now };

Deno.test("a credential names its signer and holds until it expires", async () => {
  const credential = await openCredential(await mintCredential(claude.signer, terms));
  assert.equal(credential.subject, claude.fingerprint);
  assert.deepEqual(credential.claim.capabilities, ["repo.read"]);
  checkCredential(credential, { ...here, now: after(59) });
  assert.throws(() => checkCredential(credential, { ...here, now: after(60) }), /expired/);
});

Deno.test("a credential is refused in another repository and at another host", async () => {
  const bound = await openCredential(
    await mintCredential(claude.signer, { ...terms, audience: "Hub.Example.com:443" }),
  );
  checkCredential(bound, here);
  assert.throws(() => checkCredential(bound, { ...here, repo: "SHA256:x" }), /another repository/);
  assert.throws(
    () => checkCredential(bound, { ...here, hosts: ["hub.example.com:8080"] }),
    /another host/,
  );
});

Deno.test("no credential lasts over a day, whoever minted it", async () => {
  await assert.rejects(mintCredential(claude.signer, { ...terms, ttlSeconds: 86_401 }), /24 hours/);
  const day = await openCredential(
    await mintCredential(claude.signer, { ...terms, ttlSeconds: 86_400 }),
  );
  checkCredential(day, { ...here, now: after(-300) });
  assert.throws(() => checkCredential(day, { ...here, now: after(-301) }), /24 hours/);
  const undated = { ...day, claim: { ...day.claim, expiresAt: "never" } };
  assert.throws(() => checkCredential(undated, here), /expired/);
});

Deno.test("a signed payload of another type is no credential", async () => {
  const proof = await sealProof(claude.signer, { version: 1, type: "trust.grant", ...terms });
  await assert.rejects(openCredential(`hub1.${proof}`), /malformed/);
});

async function roundTrip(extra: object, path = "/project/git-receive-pack") {
  const url = new URL(`https://hub.example.com${path}`);
  const request = { repo: here.repo, method: "POST", url, nonce: "n", now, ...extra };
  const text = (await signEnvelope(claude.signer, request)).split(" ")[1];
  return { text, envelope: await openEnvelope(text, { method: "POST", path }, here) };
}

Deno.test("an envelope binds every ref command, few or many, and stays small", async () => {
  for (const count of [1, 16, 5000]) {
    const commands = Array.from({ length: count }, (_, index) => ({
      name: `refs/hub/session/${crypto.randomUUID()}`,
      from: index % 2 ? "a".repeat(64) : null,
      to: "b".repeat(64),
    }));
    const { text, envelope } = await roundTrip({ commands });
    assert.ok(text.length < 8000);
    checkCommands(envelope, commands.toReversed());
    const deletion = commands.with(0, { ...commands[0], to: null as never });
    for (const other of [commands.slice(1), [...commands, commands[0]], deletion]) {
      assert.throws(() => checkCommands(envelope, other), /other ref commands/);
    }
  }
});

Deno.test("an envelope binds its operation, body and host", async () => {
  const { text, envelope } = await roundTrip({ body: encode("{}") }, "/project.git/hub/events");
  const request = { method: "POST", path: "/project/hub/events" };
  await openEnvelope(text, request, here);
  await assert.rejects(openEnvelope(text, { ...request, method: "PUT" }, here), /operation/);
  await assert.rejects(openEnvelope(text, request, { ...here, hosts: ["mirror"] }), /another host/);
  checkBody(envelope, encode("{}"));
  assert.throws(() => checkBody(envelope, encode("{ }")), /this body/);
});

Deno.test("a nonce is good once, for five minutes, at the server that issued it", () => {
  const nonces = new Nonces();
  const nonce = nonces.issue(now);
  assert.throws(() => new Nonces().spend(nonce, now), /not this server's/);
  assert.throws(() => nonces.spend(`9${nonce}`, now), /not this server's/);
  assert.throws(() => nonces.spend(nonce, after(300)), /expired/);
  nonces.spend(nonce, after(299));
  assert.throws(() => nonces.spend(nonce, after(299)), /already used/);
  assert.throws(() => nonces.spend(`${nonce}.x`, after(299)), /already used/);
});

Deno.test("a full nonce store refuses rather than forgets", () => {
  const nonces = new Nonces(1);
  const first = nonces.issue(now);
  nonces.spend(first, now);
  assert.throws(() => nonces.spend(nonces.issue(now), now), /too many/);
  nonces.spend(nonces.issue(after(300)), after(300));
  assert.throws(() => nonces.spend(first, now), /expired/, "even with the clock set back");
});

Deno.test("a challenge reads back as it was written", () => {
  const challenge = { nonce: new Nonces().issue(now), repo: "SHA256:a+b/c" };
  assert.deepEqual(parseChallenge(formatChallenge(challenge)), challenge);
  assert.equal(parseChallenge(formatChallenge()), undefined);
});
