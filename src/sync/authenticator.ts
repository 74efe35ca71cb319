/** How the built-in client proves who it is: by its key, else by what the user's git would send. */
import { encode } from "../bytes.ts";
import { foreseen } from "../errors.ts";
import type { Repository } from "../git/repository.ts";
import { runGitAsync } from "../git/stock.ts";
import { nextNonce, parseChallenge } from "../hub/auth/challenge.ts";
import { mintCredential } from "../hub/auth/credential.ts";
import { CLOCK_SKEW_SECONDS } from "../hub/auth/limits.ts";
import type { Signer } from "../ssh/signer.ts";
import type { Authenticator, Call, Endpoint } from "../transport/http/endpoint.ts";
import type { Remote } from "../transport/remote.ts";
import { canonicalUrl, percentDecoded } from "../transport/url.ts";
import type { Client } from "./connect.ts";
import { changedIdentity } from "./identity.ts";

/** Long enough for one command, and for a clock that is a few minutes behind the hub's. */
const READ_CREDENTIAL_SECONDS = 900;

/** Git's own probe before a large push. It changes nothing, and a hub answers with a challenge. */
const PROBE: Call = {
  method: "POST",
  path: "git-receive-pack",
  headers: { "Content-Type": "application/x-git-receive-pack-request" },
  body: encode("0000"),
};

/** Proofs for one remote. `expected` is the RepoID that it must have, where that is known. */
export class ClientAuthenticator implements Authenticator {
  #repoId?: string;
  #nonce?: string;
  #signer?: Promise<Signer | undefined>;
  /** By host, as a redirect may lead to another. */
  readonly #readCredentials = new Map<string, string>();
  #helperLogin?: Promise<string | undefined>;
  /** The remote has turned down a request that showed nothing. */
  #wantsProof = false;

  constructor(readonly client: Client, readonly remote: Remote, expected?: string) {
    this.#repoId = expected;
  }

  async *proofs(call: Call, endpoint: Endpoint): AsyncGenerator<string | undefined> {
    const { token, keyOnly, repo } = this.client;
    const typed = new URL(this.remote.url);
    // What the user gave for one host is not shown to another that it redirects to.
    const isHome = (): boolean => endpoint.url("").host === typed.host;
    if (token && isHome()) yield `Bearer ${token}`;
    const byKey = await this.#byKey(call, endpoint);
    if (byKey) yield byKey;
    const { username, password } = typed;
    if ((username || password) && isHome()) yield basic(percentDecoded(`${username}:${password}`));
    if (keyOnly) return yield undefined;

    // As in git, a stored login is looked for only once the remote has wanted one.
    const isFirst = !this.#wantsProof;
    if (isFirst) yield undefined;
    this.#wantsProof = true;
    const url = isHome() ? typed : endpoint.url("");
    const { netrcLogin } = await import("../transport/http/netrc.ts");
    const inNetrc = netrcLogin(repo.env, url);
    if (inNetrc) yield basic(inNetrc);
    const fromHelper = await (this.#helperLogin ??= askHelpers(repo, url));
    if (fromHelper) yield basic(fromHelper);
    if (!isFirst) yield undefined;
  }

  observe(headers: Headers): void {
    const challenge = parseChallenge(headers.get("WWW-Authenticate"));
    this.#nonce = challenge?.nonce ?? nextNonce(headers) ?? this.#nonce;
    this.#repoId ??= challenge?.repo;
    if (challenge && challenge.repo !== this.#repoId) {
      throw changedIdentity(canonicalUrl(this.remote.url, "/"), this.#repoId!, challenge.repo);
    }
  }

  advice(headers: Headers): string | undefined {
    const now = this.client.context.now();
    const skew = Math.abs(Date.parse(headers.get("Date") ?? "") - now.getTime());
    if (!(skew > CLOCK_SKEW_SECONDS * 1000)) return undefined;
    return `this machine's clock says ${now.toISOString()}, unlike the server's; set it right`;
  }

  /** A read shows a credential, which needs no nonce. A write is signed for what it changes. */
  async #byKey(call: Call, endpoint: Endpoint): Promise<string | undefined> {
    const signer = await (this.#signer ??= signerIfAny(this.client));
    if (!signer) return undefined;
    const writes = call.commands !== undefined || call.method === "PUT";
    if (!this.#repoId || (writes && !this.#nonce)) {
      using _challenge = await endpoint.send(PROBE);
    }
    const [repo, nonce] = [this.#repoId, this.#nonce];
    if (!repo) return undefined;
    const url = endpoint.url(call.path);
    const now = this.client.context.now();
    if (writes) {
      this.#nonce = undefined;
      const { method, commands } = call;
      const { signEnvelope } = await import("../hub/auth/envelope.ts");
      return nonce && await signEnvelope(signer, { repo, method, url, commands, nonce, now });
    }
    const credential = this.#readCredentials.get(url.host) ?? await mintCredential(signer, {
      repo,
      capabilities: ["repo.read"],
      audience: url.host,
      ttlSeconds: READ_CREDENTIAL_SECONDS,
      now,
    });
    this.#readCredentials.set(url.host, credential);
    return `Bearer ${credential}`;
  }
}

/** Having no key is fine here: there are other proofs. A key that will not load is an error. */
async function signerIfAny(client: Client): Promise<Signer | undefined> {
  return await client.signer?.().catch((error): undefined => {
    if (foreseen(error).kind !== "usage") throw error;
  });
}

async function askHelpers(repo: Repository, url: URL): Promise<string | undefined> {
  const hasHelper = repo.config.settings.some(({ key }) =>
    /^(credential\.(.+\.)?helper|core\.askpass)$/.test(key)
  );
  if (!hasHelper && !repo.env.GIT_ASKPASS) return undefined;
  const { text } = await runGitAsync(repo, ["credential", "fill"], {
    input: `url=${url}\n\n`,
    env: { GIT_TERMINAL_PROMPT: "0" },
    accept: "any",
  });
  const field = (name: string): string | undefined =>
    new RegExp(`^${name}=(.*)$`, "m").exec(text)?.[1];
  const password = field("password");
  return password && `${field("username") ?? ""}:${password}`;
}

function basic(userAndPassword: string): string {
  return `Basic ${encode(userAndPassword).toBase64()}`;
}
