import assert from "node:assert/strict";
import { fuzz } from "../../../tests/support/fuzz.ts";
import { testKey } from "../../../tests/support/keys.ts";
import { decode, encode } from "../../bytes.ts";
import { SIGNATURE_NAMESPACE } from "../names.ts";
import { checkCredential, mintCredential, openCredential } from "./credential.ts";
import { checkCommands, openEnvelope, signEnvelope } from "./envelope.ts";
import { Nonces } from "./nonces.ts";

const BASE64URL = { alphabet: "base64url", omitPadding: true } as const;
const { signer } = await testKey("claude");
const now = new Date("2027-01-02T10:00:00Z");
const here = { repo: "SHA256:project", hosts: ["hub.example.com"], now };
const request = { method: "POST", path: "/project/git-receive-pack" };
const commands = [{ name: "refs/heads/main", from: null, to: "a".repeat(40) }];

const terms = { ...here, capabilities: ["repo.read"], audience: here.hosts[0], ttlSeconds: 60 };
const token = await mintCredential(signer, terms);
const url = new URL(request.path, "https://hub.example.com");
const header = await signEnvelope(signer, { ...here, ...request, url, commands, nonce: "n" });
const envelope = header.split(" ")[1];

const payloadOf = (proof: string) => Uint8Array.fromBase64(proof.split(".").at(-2)!, BASE64URL);

/** Anyone can sign anything, so the checks behind the signature meet hostile claims too. */
async function signed(payload: Uint8Array): Promise<string> {
  const signature = encode(await signer.sign(payload, SIGNATURE_NAMESPACE));
  return `${payload.toBase64(BASE64URL)}.${signature.toBase64(BASE64URL)}`;
}

fuzz("credentials", () => [encode(token)], async (input) => {
  assert.deepEqual(await openCredential(decode(input)), await openCredential(token));
});

fuzz("signed claims of credentials", () => [payloadOf(token)], async (input) => {
  const credential = await openCredential(`hub1.${await signed(input)}`);
  checkCredential(credential, here);
  assert.equal(credential.claim.repo, here.repo);
  assert.ok(new Date(credential.claim.expiresAt) > now);
});

fuzz("signed claims of envelopes", () => [payloadOf(envelope)], async (input) => {
  const opened = await openEnvelope(await signed(input), request, here);
  checkCommands(opened, commands);
  assert.deepEqual(opened.claim.commands, [{
    ref: commands[0].name,
    from: null,
    to: commands[0].to,
  }]);
});

const nonces = new Nonces();
const spent = nonces.issue(now);
nonces.spend(spent, now);

fuzz("nonces", () => [encode(spent)], (input) => {
  nonces.spend(decode(input), now);
  assert.fail("an edit made a spent nonce good again");
});
