import { concat, encode } from "../bytes.ts";
import { armour } from "./armour.ts";
import {
  parsePrivateKey,
  PRIVATE_KEY_LABEL,
  PRIVATE_KEY_MAGIC,
  type PrivateKey,
} from "./private_key.ts";
import { ED25519 } from "./public_key.ts";
import { importSeed } from "./seed.ts";
import { fields, uint32 } from "./wire.ts";

/** A new Ed25519 key with no passphrase. Its `text` is an OpenSSH private key file. */
export async function generateKey(
  comment: string,
  seed: Uint8Array = crypto.getRandomValues(new Uint8Array(32)),
): Promise<PrivateKey> {
  const { point } = await importSeed(seed);
  return parsePrivateKey(privateKeyText(seed, point, comment));
}

/** An unencrypted OpenSSH private key file with these parts. */
export function privateKeyText(seed: Uint8Array, point: Uint8Array, comment: string): string {
  // The repeated number tells whether a passphrase was right, so with none any value will do.
  const check = uint32(0);
  const secret = concat([check, check, fields(ED25519, point, concat([seed, point]), comment)]);
  const padding = Uint8Array.from({ length: -secret.length & 7 }, (_, index) => index + 1);
  const file = concat([
    encode(PRIVATE_KEY_MAGIC),
    fields("none", "none", ""),
    uint32(1),
    fields(fields(ED25519, point), concat([secret, padding])),
  ]);
  return armour(PRIVATE_KEY_LABEL, file);
}
