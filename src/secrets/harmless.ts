import { matchFrom } from "./spans.ts";

/** How harmless random text starts. */
const OWN_PREFIX = new RegExp(
  [
    // Lockfile and subresource hashes.
    /sha\d{1,3}-/,
    // The ids that model providers give to messages, requests and tool calls.
    /(?:[a-z]*toolu|tooluse|call|msg|req|resp|fco?|ctco?|rs|ws|item|file|chatcmpl|run|thread|asst|session)[_-]/,
    // SSH public keys and signatures.
    /AAAA(?:B3Nza|C3Nza|E2Vj|GnNr|InNr)|U1NIU0lH/,
    // PNG, JPEG, GIF, WebP, PDF, WebAssembly and WOFF.
    /iVBORw0KGg|\/9j\/|R0lGOD|UklGR|JVBERi0|AGFzbQ|d09G[MR]/,
    // Publishable keys, which are made to be seen.
    /pk_(?:live|test)_/,
  ].map((prefix) => prefix.source).join("|"),
  "y",
);

/** What comes just before harmless random text. */
const LABEL = new RegExp(
  `(?<=${
    [
      // Data URLs, fingerprints, and the hashes of go.sum and of Python's wheels.
      /base64,|SHA256:|\bh1:|sha\d{3}[=:]/,
      // The first line of a certificate, a public key or a signature.
      /(?:CERTIFICATE|REQUEST|PUBLIC KEY|PUBLIC KEY BLOCK|SIGNATURE)-----(?:\s|\\{1,8}[rn]){1,20}/,
      // A field that holds an id, a digest, image data or a model's signature.
      /(?:(?:\b|_)(?:id|ID)|[a-z]I[dD]|[Uu]uid|[Hh]ash|[Dd]igest|[Cc]hecksum|integrity|[Ee][Tt]ag|[Pp]ublic_?[Kk]ey|PUBLIC_KEY|[Ss]ignature(?=\\*")|encrypted_(?:content|index)|(?<=")(?:data|base64))\\{0,8}["']?(?:: ?| ?= ?)\\{0,8}["']?/,
    ].map((label) => label.source).join("|")
  })`,
  "y",
);

/** Whether the random-looking text at `start` says, or is labelled, that it is no secret. */
export function isHarmless(text: string, start: number): boolean {
  return matchFrom(OWN_PREFIX, text, start) !== null || matchFrom(LABEL, text, start) !== null;
}
