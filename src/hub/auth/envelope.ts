import { sha256 } from "@noble/hashes/sha2.js";
import * as z from "zod/mini";
import { encode } from "../../bytes.ts";
import type { RefUpdate } from "../../git/refs/store.ts";
import type { Signer } from "../../ssh/signer.ts";
import { audienceOf, checkBinding, type Verifier } from "./audience.ts";
import { ENVELOPE_SCHEME } from "./challenge.ts";
import { NONCE_SECONDS } from "./limits.ts";
import { openProof, type Proof, sealProof, Unauthenticated } from "./proof.ts";

/** More commands than this are signed by their digest, since proxies cap a header at 8 KiB. */
const COMMANDS_LISTED = 16;

const signedRequest = z.object({
  version: z.literal(1),
  type: z.literal("auth.request"),
  repo: z.string(),
  operation: z.string(),
  commands: z.array(
    z.object({ ref: z.string(), from: z.nullable(z.string()), to: z.nullable(z.string()) }),
  ),
  commandsDigest: z.optional(z.string()),
  bodyDigest: z.optional(z.string()),
  audience: z.nullish(z.string()),
  nonce: z.string(),
  expiresAt: z.string(),
});

/** An envelope whose signature has been checked. */
export type Envelope = Proof<z.infer<typeof signedRequest>>;

/** What an envelope is signed for. */
export interface EnvelopeTerms {
  /** The RepoID. */
  readonly repo: string;
  readonly method: string;
  readonly url: URL;
  /** Every ref command of a push. */
  readonly commands?: readonly RefUpdate[];
  /** The body of a JSON request. A pack is bound by the commands instead. */
  readonly body?: Uint8Array;
  readonly nonce: string;
  readonly now: Date;
}

/** The Authorization header for one request, with all the signer's rights. */
export async function signEnvelope(signer: Signer, terms: EnvelopeTerms): Promise<string> {
  const commands = terms.commands ?? [];
  const listed = commands.length <= COMMANDS_LISTED;
  const proof = await sealProof(signer, {
    version: 1,
    type: "auth.request",
    repo: terms.repo,
    operation: operationOf(terms.method, terms.url.pathname),
    commands: listed ? commands.map(({ name, from, to }) => ({ ref: name, from, to })) : [],
    commandsDigest: listed ? undefined : digestOfCommands(commands),
    bodyDigest: terms.body && digestOf(terms.body),
    audience: audienceOf(terms.url.host),
    nonce: terms.nonce,
    expiresAt: new Date(terms.now.getTime() + NONCE_SECONDS * 1000).toISOString(),
  });
  return `${ENVELOPE_SCHEME} ${proof}`;
}

/** Checks the text after the scheme against the request. The caller still must spend the nonce. */
export async function openEnvelope(
  text: string,
  request: { readonly method: string; readonly path: string },
  verifier: Verifier,
): Promise<Envelope> {
  const envelope = await openProof(signedRequest, text, "the envelope");
  checkBinding(envelope.claim, verifier, "the envelope");
  if (envelope.claim.operation !== operationOf(request.method, request.path)) {
    throw new Unauthenticated("the envelope was signed for another operation");
  }
  return envelope;
}

/** Throws unless the envelope was signed for exactly these commands, in any order. */
export function checkCommands({ claim }: Envelope, commands: readonly RefUpdate[]): void {
  const signed = claim.commandsDigest ??
    digestOfCommands(claim.commands.map(({ ref, from, to }) => ({ name: ref, from, to })));
  if (signed !== digestOfCommands(commands)) {
    throw new Unauthenticated("the envelope was signed for other ref commands");
  }
}

/** Throws unless the envelope was signed for this body. */
export function checkBody({ claim }: Envelope, body: Uint8Array): void {
  if (claim.bodyDigest !== digestOf(body)) {
    throw new Unauthenticated("the envelope was not signed for this body");
  }
}

function operationOf(method: string, path: string): string {
  const service = /\/(git-(?:receive|upload)-pack)$/.exec(path)?.[1];
  return service ?? `${method.toUpperCase()} ${path.replace(/^(\/[^/]+)\.git(?=\/|$)/, "$1")}`;
}

function digestOfCommands(commands: readonly RefUpdate[]): string {
  const lines = commands.map(({ name, from, to }) => `${JSON.stringify([name, from, to])}\n`);
  return digestOf(encode(lines.sort().join("")));
}

function digestOf(bytes: Uint8Array): string {
  return `sha256:${sha256(bytes).toHex()}`;
}
