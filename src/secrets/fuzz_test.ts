import assert from "node:assert/strict";
import { fuzz } from "../../tests/support/fuzz.ts";
import { testKey } from "../../tests/support/keys.ts";
import { fakeToken, randomText } from "../../tests/support/secrets.ts";
import { decode, encode } from "../bytes.ts";
import { defaultScanner as scanner } from "./scanner.ts";

async function samples(): Promise<Uint8Array[]> {
  const texts = [
    `DB_PASSWORD="hunter 2"\nAPI_KEY=${randomText("a", 32)}\r\npassword: hunter2\n`,
    `curl -u app:hunter2 -H 'Authorization: Bearer ${fakeToken()}' https://app:p@ss1@db/?token=a1b2c3d4`,
    `${(await testKey("leaked")).text} ${randomText("b", 44)}=`,
  ];
  return texts.flatMap((text) => [encode(text), encode(JSON.stringify({ text }))]);
}

fuzz("the secret scanner", samples, (input) => {
  const text = decode(input);
  assert.deepEqual(scanner.find({ prompt: scanner.mask(text).text }), []);
  const masked = scanner.maskJson(JSON.stringify({ text, after: 1 })).text;
  assert.deepEqual(Object.keys(JSON.parse(masked)), ["text", "after"]);
});
