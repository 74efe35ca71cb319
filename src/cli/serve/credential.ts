import { failure, misuse } from "../../errors.ts";
import { audienceOf } from "../../hub/auth/audience.ts";
import { mintCredential } from "../../hub/auth/credential.ts";
import { lacks, rightsOf } from "../../policy/rights.ts";
import { isHttp } from "../../transport/url.ts";
import { credentialAt } from "../../verbs/serve/credential.ts";
import { command } from "../command.ts";
import { parsed } from "../flags.ts";
import { readFlags, workspaceFor } from "../hub_flags.ts";
import { capabilityFlag, ttl } from "./minting.ts";

export default command({
  args: "[REPO|URL]",
  flags: {
    ...readFlags,
    capability: capabilityFlag("repo.read"),
    ttl,
    host: parsed("HOST[:PORT]", "The only host that will take it", (word) => urlOf(word).host),
  },
  details: "It can do no more than its signer can at the time that it is used.\n" +
    "Given a hub's URL, it needs no clone, and is bound to that host.",
  example: "waymark credential project --key ~/.ssh/claude --capability repo.read,source.push",
  async run(call) {
    const { args: [target], flags, context, terminal } = call;
    const terms = { capabilities: flags.capability, ttlSeconds: flags.ttl, now: context.now() };

    if (target !== undefined && isHttp(target)) {
      const url = urlOf(target);
      if (flags.host && audienceOf(flags.host) !== audienceOf(url.host)) {
        throw misuse("a credential for a URL is bound to that URL's host", "leave out --host");
      }
      const token = await credentialAt(context, url, { ...flags, ...terms });
      if (token !== undefined) return terminal.print(token);
      throw failure(`${url.origin}${url.pathname} is not a hub's repository with members`);
    }

    using workspace = workspaceFor(call);
    const [trust, signer] = await Promise.all([workspace.hub.requireTrust(), workspace.signer()]);
    const token = await mintCredential(signer, {
      ...terms,
      repo: trust.repoId,
      audience: flags.host,
    });
    // This replica may be behind the hub, so what it knows is a warning and no more.
    const subject = signer.publicKey.fingerprint;
    const rights = rightsOf(trust, { kind: "key", subject }, terms.now);
    const reasons = new Set(flags.capability.flatMap((name) => lacks(rights, name)?.reason ?? []));
    for (const reason of reasons) context.warn(reason);
    terminal.print(token);
  },
});

function urlOf(word: string): URL {
  const url = URL.parse(isHttp(word) ? word : `https://${word}`);
  if (url) return url;
  throw misuse(`${JSON.stringify(word)} names no host`, "give one such as hub.example.com");
}
