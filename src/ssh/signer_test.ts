import assert from "node:assert/strict";
import { sshKeygen, testKey, writeTestKey } from "../../tests/support/keys.ts";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { decode, encode } from "../bytes.ts";
import { generateKey, privateKeyText } from "./generate.ts";
import { loadPublicKey, sourceOfSigningKey } from "./key_source.ts";
import { parsePrivateKey } from "./private_key.ts";
import { formatPublicKey } from "./public_key.ts";
import { loadSigner } from "./signer.ts";
import { verifySignature } from "./verify.ts";

const message = encode("a message\n");
const PATH = Deno.env.get("PATH")!;

function run(program: string, args: string[], env: Record<string, string> = {}): string {
  const output = new Deno.Command(program, { args, env: { PATH, ...env }, clearEnv: true })
    .outputSync();
  assert.ok(output.success, decode(output.stderr));
  return decode(output.stdout);
}

Deno.test("a key from ssh-keygen has its fingerprint, and signs the same bytes as it does", async () => {
  using box = new Sandbox();
  const key = await sshKeygen(box.root, "claude");
  assert.equal(run("ssh-keygen", ["-lf", key.path]).split(" ")[1], key.fingerprint);
  assert.equal(`${key.line}\n`, Deno.readTextFileSync(key.publicPath));

  const file = box.path("message");
  Deno.writeFileSync(file, message);
  run("ssh-keygen", ["-Y", "sign", "-n", "test", "-f", key.path, file]);
  assert.equal(await key.signer.sign(message, "test"), Deno.readTextFileSync(`${file}.sig`));
});

Deno.test("ssh-keygen reads a key that was made here, and no two are alike", async () => {
  using box = new Sandbox();
  const { text, publicKey } = await generateKey("mirror");
  const path = box.write("key", text, 0o600);
  assert.equal(run("ssh-keygen", ["-yf", path]).trim(), formatPublicKey(publicKey));
  assert.notEqual((await generateKey("mirror")).text, text);
});

Deno.test("a key works as a secret store or an editor leaves it, in a file or as text", async () => {
  using box = new Sandbox();
  const { text, line, fingerprint } = await testKey("claude");
  const context = { cwd: box.root, env: { HOME: box.root } };
  const spellings = (clean: string) => [
    clean.trimEnd(),
    `\ufeff${clean}`,
    `\n\n${clean}\n\n`,
    clean.replaceAll("\n", "\r\n"),
    clean.replace(/^/gm, "    "),
  ];

  const flattened = [text.replaceAll("\n", " "), JSON.stringify(text), `'${text}'`];
  for (const spelling of [...spellings(text), ...flattened]) {
    box.write("key", spelling);
    for (const source of [spelling, "key", "~/key"]) {
      assert.equal((await loadSigner(source, context)).publicKey.fingerprint, fingerprint);
      assert.equal(loadPublicKey(source, context).fingerprint, fingerprint);
    }
  }
  for (const spelling of [...spellings(`${line}\n`), line.replaceAll(" ", "\t")]) {
    box.write("key.pub", spelling);
    for (const source of [spelling, "key.pub"]) {
      assert.equal(loadPublicKey(source, context).fingerprint, fingerprint);
    }
  }
});

Deno.test("the wrong kind of key gets a message that says which", async () => {
  using box = new Sandbox();
  const context = { cwd: box.root, env: {} };
  const make = (name: string, ...args: string[]) =>
    run("ssh-keygen", ["-q", "-N", "", "-f", box.path(name), ...args]);
  make("rsa", "-t", "rsa", "-b", "1024");
  make("pem", "-t", "rsa", "-b", "1024", "-m", "PEM");
  make("ecdsa", "-t", "ecdsa");
  await writeTestKey(box.root, "good");
  box.write("empty", "\n");
  box.write("huge", "a".repeat(70_000));

  const expected = {
    "rsa": /is an RSA key/,
    "rsa.pub": /is an RSA key/,
    "pem": /is an RSA key/,
    "ecdsa": /is an ECDSA key/,
    "good.pub": /is a public key, and signing needs the private one/,
    "empty": /is empty/,
    "huge": /too large to be a key/,
    "absent": /no key file at/,
    ".": /cannot read the key/,
  };
  for (const [source, pattern] of Object.entries(expected)) {
    await assert.rejects(loadSigner(source, context), pattern);
  }
});

Deno.test("an error about a mangled key does not quote it", async () => {
  const { text } = await testKey("claude");
  const body = text.split("\n").slice(1, -2);
  for (const source of [text.slice(0, 200), body.join(""), body.slice(2).join("\n"), btoa(text)]) {
    await assert.rejects(
      loadSigner(source, { cwd: "/", env: {} }),
      (error: Error) => !/[\w+/]{20}/.test(error.message),
    );
  }
});

Deno.test("a private key whose secret is another key's is refused", async () => {
  const [one, other] = [await testKey("one"), await testKey("other")];
  const text = privateKeyText(parsePrivateKey(other.text).seed!, one.publicKey.point, "");
  await assert.rejects(loadSigner(text, { cwd: "/", env: {} }), /does not match its public key/);
});

Deno.test("git's user.signingkey may name the public file, or hold a literal key", async () => {
  using box = new Sandbox();
  const key = await writeTestKey(box.root, "claude");
  const context = { cwd: box.root, env: {} };
  assert.equal(sourceOfSigningKey("claude.pub", context), key.path);
  assert.equal(sourceOfSigningKey(`key::${key.line}`, context), key.line);
  Deno.removeSync(key.path);
  assert.equal(sourceOfSigningKey("claude.pub", context), key.publicPath);
});

const ignore = Deno.build.os === "windows";

Deno.test("a key with a passphrase signs through ssh-keygen", { ignore }, async () => {
  using box = new Sandbox();
  const path = box.path("locked");
  run("ssh-keygen", ["-q", "-t", "ed25519", "-a", "1", "-N", "open sesame", "-f", path]);
  const askpass = box.path("askpass");
  Deno.writeTextFileSync(askpass, '#!/bin/sh\necho "$ANSWER"\n', { mode: 0o755 });
  const answering = (ANSWER: string) => ({
    cwd: box.root,
    env: { PATH, ANSWER, SSH_ASKPASS: askpass, SSH_ASKPASS_REQUIRE: "force" },
  });

  for (const source of [path, Deno.readTextFileSync(path).replaceAll("\n", "\r\n").trim()]) {
    const signer = await loadSigner(source, answering("open sesame"));
    const key = await verifySignature(await signer.sign(message, "test"), message, "test");
    assert.equal(key?.fingerprint, loadPublicKey(`${path}.pub`, answering("")).fingerprint);
  }
  const wrong = await loadSigner(path, answering("open barley"));
  await assert.rejects(wrong.sign(message, "test"), /could not sign.*incorrect passphrase/);
});

Deno.test("a public key signs once an agent holds its private half", { ignore }, async () => {
  using box = new Sandbox();
  const key = await writeTestKey(box.root, "claude");
  const env = { PATH, SSH_AUTH_SOCK: box.path("agent") };
  const args = ["-D", "-a", env.SSH_AUTH_SOCK];
  await using agent = new Deno.Command("ssh-agent", { args, stdout: "piped" }).spawn();
  for await (const _ready of agent.stdout) break;

  const signer = await loadSigner(key.publicPath, { cwd: box.root, env });
  await assert.rejects(signer.sign(message, "test"), /is a public key/);
  run("ssh-add", ["-q", key.path], env);
  assert.equal(await signer.sign(message, "test"), await key.signer.sign(message, "test"));
});
