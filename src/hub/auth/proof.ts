import type * as z from "zod/mini";
import { decode, encode } from "../../bytes.ts";
import { WaymarkError } from "../../errors.ts";
import type { Signer } from "../../ssh/signer.ts";
import { verifySignature } from "../../ssh/verify.ts";
import { SIGNATURE_NAMESPACE } from "../names.ts";
import { MAX_PROOF_LENGTH } from "./limits.ts";

const BASE64URL = { alphabet: "base64url", omitPadding: true } as const;

/** A credential or an envelope that proves nothing: HTTP's 401, as against its 403. */
export class Unauthenticated extends WaymarkError {
  constructor(message: string, hint?: string) {
    super("refused", message, hint);
  }
}

/** What a proof says, and the fingerprint of the key that signed it. */
export interface Proof<Claim> {
  readonly subject: string;
  readonly claim: Claim;
}

/** The claim's JSON and its armoured signature, each in base64url, joined by a dot. */
export async function sealProof(signer: Signer, claim: object): Promise<string> {
  const payload = encode(JSON.stringify(claim));
  const signature = encode(await signer.sign(payload, SIGNATURE_NAMESPACE));
  return `${payload.toBase64(BASE64URL)}.${signature.toBase64(BASE64URL)}`;
}

/** Checks a proof's shape and signature. `what` names it in errors, which never quote it. */
export async function openProof<Claim>(
  schema: z.ZodMiniType<Claim>,
  text: string,
  what: string,
): Promise<Proof<Claim>> {
  if (text.length > MAX_PROOF_LENGTH) {
    throw new Unauthenticated(`${what} is longer than ${MAX_PROOF_LENGTH} characters`);
  }
  const parts = split(text);
  const claim = schema.safeParse(parts?.json);
  if (parts === null || !claim.success) {
    throw new Unauthenticated(`${what} is malformed`, "check that it was copied whole");
  }
  const key = await verifySignature(parts.signature, parts.payload, SIGNATURE_NAMESPACE);
  if (key === null) throw new Unauthenticated(`${what} has a signature that does not verify`);
  return { subject: key.fingerprint, claim: claim.data };
}

function split(text: string): { payload: Uint8Array; json: unknown; signature: string } | null {
  const parts = text.split(".", 3);
  if (parts.length !== 2) return null;
  try {
    const [payload, signature] = parts.map((part) => Uint8Array.fromBase64(part, BASE64URL));
    return { payload, json: JSON.parse(decode(payload)), signature: decode(signature) };
  } catch {
    return null;
  }
}
