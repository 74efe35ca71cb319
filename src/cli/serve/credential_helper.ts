import { decode } from "../../bytes.ts";
import { failure } from "../../errors.ts";
import { command } from "../command.ts";
import { text } from "../flags.ts";
import { capabilityFlag, ttl } from "./minting.ts";

const MAX_REQUEST_BYTES = 1024 * 1024;

/** Git's request: each key with its values, of which `wwwauth[]` may have several. */
type GitRequest = URLSearchParams;

// Git waits for this twice on every fetch and push, so only `get` loads the code that signs.
export default command({
  args: "OPERATION",
  flags: {
    key: text("FILE", "The key to sign with (default: WAYMARK_KEY, else git's user.signingkey)"),
    root: text("DIR", "A folder of repositories to look for the identity in"),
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

    const challenge = request.getAll("wwwauth[]").join(", ") || undefined;
    if (url.pathname === "/" && challenge === undefined && flags.repo === undefined) {
      throw failure(
        "git did not say which repository it wants a credential for",
        `run \`git config --global credential.${url.origin}.useHttpPath true\`; ` +
          "without credential.useHttpPath, git leaves the path out",
      );
    }

    const { credentialAt } = await import("../../verbs/serve/credential.ts");
    const terms = { capabilities: flags.capability, ttlSeconds: flags.ttl, challenge };
    const token = await credentialAt(context, url, { ...flags, ...terms });
    if (token !== undefined) terminal.print(`username=chr33s-git\npassword=${token}`);
  },
});

function parseRequest(lines: string): GitRequest {
  const [head] = lines.split(/\r?\n\r?\n/, 1);
  const pairs = head.matchAll(/^([^=\n]+)=(.*)$/gm).map(([, name, value]) => [name, value]);
  return new URLSearchParams([...pairs]);
}
