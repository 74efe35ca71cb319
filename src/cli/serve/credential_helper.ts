import { basename, resolve } from "pathe";
import { decode } from "../../bytes.ts";
import type { Context } from "../../context.ts";
import { failure } from "../../errors.ts";
import { openRepository } from "../../git/repository.ts";
import { parseChallenge } from "../../hub/auth/challenge.ts";
import { mintCredential } from "../../hub/auth/credential.ts";
import { noIdentity } from "../../hub/reader.ts";
import { locate } from "../../server/names.ts";
import { identityOf } from "../../sync/identity.ts";
import { locateRepository } from "../../verbs/locate.ts";
import { claimedIdentity, knownIdentity } from "../../verbs/serve/identity.ts";
import { command } from "../command.ts";
import { text } from "../flags.ts";
import { key, root } from "../hub_flags.ts";
import { capabilityFlag, signerFor, ttl } from "./minting.ts";

const MAX_REQUEST_BYTES = 1024 * 1024;

/** Git's request: each key with its values, of which `wwwauth[]` may have several. */
type GitRequest = URLSearchParams;

export default command({
  args: "OPERATION",
  flags: {
    key,
    root,
    repo: text("REPO", "A repository here with the same identity (default: found from the URL)"),
    capability: capabilityFlag("repo.read,source.push"),
    ttl,
  },
  details:
    "Git calls it with get, store or erase. Each credential is bound to the host that git\n" +
    "names. For a host that is no hub it says nothing, and git asks its next helper.",
  example:
    "git config credential.https://hub.example.com.helper '!waymark credential-helper --key ~/.ssh/claude'\n" +
    "git config credential.https://hub.example.com.useHttpPath true",
  async run({ args: [operation], flags, context, terminal }) {
    // Git's documents ask a helper to pass over an operation that it does not know.
    if (operation !== "get") return;
    const request = parseRequest(decode(await terminal.input(MAX_REQUEST_BYTES)));
    const protocol = request.get("protocol") ?? "https";
    const url = URL.parse(`${protocol}://${request.get("host") ?? ""}`);
    if (url === null || !/^https?$/.test(protocol)) return;
    url.pathname = request.get("path") ?? "";

    const repo = flags.repo === undefined
      ? await identityFor(url, request, context, flags.root)
      : namedIdentity(context, flags);
    if (repo === undefined) return;
    const token = await mintCredential(await signerFor(context, flags.key), {
      repo,
      capabilities: flags.capability,
      audience: url.host,
      ttlSeconds: flags.ttl,
      now: context.now(),
    });
    terminal.print(`username=chr33s-git\npassword=${token}`);
  },
});

function parseRequest(lines: string): GitRequest {
  const [head] = lines.split(/\r?\n\r?\n/, 1);
  const pairs = head.matchAll(/^([^=\n]+)=(.*)$/gm).map(([, name, value]) => [name, value]);
  return new URLSearchParams([...pairs]);
}

function namedIdentity(context: Context, location: { repo?: string; root?: string }): string {
  using repo = locateRepository(context, location);
  const identity = identityOf(repo);
  if (identity === undefined) throw noIdentity();
  return identity;
}

/** What is known here comes first, then what the server told git, and only then a request. */
async function identityFor(
  url: URL,
  request: GitRequest,
  context: Context,
  root: string | undefined,
): Promise<string | undefined> {
  const challenged = parseChallenge(request.getAll("wwwauth[]").join(", "))?.repo;
  if (url.pathname === "/") {
    if (request.has("wwwauth[]")) return challenged;
    throw failure(
      "git did not say which repository it wants a credential for",
      `run \`git config --global credential.${url.origin}.useHttpPath true\`; ` +
        "without credential.useHttpPath, git leaves the path out",
    );
  }
  const served = locate(resolve(context.cwd, root ?? "."), basename(url.pathname));
  using local = served && openRepository(served.gitDir);
  return knownIdentity(context, url) ?? challenged ?? (local && identityOf(local)) ??
    (request.has("wwwauth[]") ? undefined : await claimedIdentity(url));
}
