/** What a server says of itself and of its refs (gitprotocol-http, -pack and -v2). */
import { concat } from "../../bytes.ts";
import type { Oid } from "../hash.ts";
import type { Ref } from "../refs/store.ts";
import type { Repository } from "../repository.ts";
import { peel } from "../tag.ts";
import { AGENT } from "./dialect.ts";
import { FLUSH, packetLines } from "./pkt_line.ts";

export type Service = "git-upload-pack" | "git-receive-pack";

const CAPABILITIES: Readonly<Record<Service, string>> = {
  "git-upload-pack": "multi_ack_detailed no-done side-band-64k thin-pack ofs-delta shallow " +
    "deepen-since deepen-not deepen-relative no-progress include-tag filter " +
    "allow-tip-sha1-in-want allow-reachable-sha1-in-want",
  "git-receive-pack": "report-status delete-refs side-band-64k quiet atomic ofs-delta",
};

/** Protocol v2 opens with the commands that there are, and no refs. */
export function advertiseV2({ hash }: Repository): Uint8Array {
  const commands = ["ls-refs=unborn", "fetch=shallow wait-for-done filter"];
  return concat([
    packetLines(["version 2", `agent=${AGENT}`, ...commands, `object-format=${hash.name}`]),
    FLUSH,
  ]);
}

/** Protocol v0 opens with the refs. `HEAD`, if it is among them, must be first. */
export function advertiseV0(
  repo: Repository,
  service: Service,
  refs: readonly Ref[],
  more: readonly string[] = [],
): Uint8Array {
  const head = refs[0]?.name === "HEAD" && refs[0].target;
  const capabilities = [
    CAPABILITIES[service],
    ...more,
    ...head ? [`symref=HEAD:${head}`] : [],
    `object-format=${repo.hash.name}`,
    `agent=${AGENT}`,
  ];
  const lines = refs.flatMap((ref) => {
    const peeled = service === "git-upload-pack" && peeledOf(repo, ref);
    return [`${ref.id} ${ref.name}`, ...peeled ? [`${peeled} ${ref.name}^{}`] : []];
  });
  lines[0] = `${lines[0] ?? `${repo.hash.zero} capabilities^{}`}\0${capabilities.join(" ")}`;
  for (const id of repo.shallow()) lines.push(`shallow ${id}`);
  return concat([packetLines([`# service=${service}`]), FLUSH, packetLines(lines), FLUSH]);
}

/** The prefixes that an `ls-refs` command asks for; none means all refs. */
export function prefixesOf(args: readonly string[]): string[] {
  return args.flatMap((arg) =>
    arg.startsWith("ref-prefix ") ? arg.slice("ref-prefix ".length) : []
  );
}

/** The answer to an `ls-refs` command with these arguments. */
export function listRefs(
  repo: Repository,
  args: readonly string[],
  refs: readonly Ref[],
): Uint8Array {
  const [symrefs, peels, unborn] = ["symrefs", "peel", "unborn"].map((arg) => args.includes(arg));
  const head = symrefs ? repo.refs.target("HEAD") : null;
  const lines = refs.map((ref) => {
    const target = symrefs && ref.target ? ` symref-target:${ref.target}` : "";
    const peeled = peels && peeledOf(repo, ref);
    return `${ref.id} ${ref.name}${target}${peeled ? ` peeled:${peeled}` : ""}`;
  });
  const prefixes = prefixesOf(args);
  const asksForHead = prefixes.length === 0 || prefixes.some((prefix) => "HEAD".startsWith(prefix));
  if (unborn && head && asksForHead && !repo.refs.get("HEAD")) {
    lines.unshift(`unborn HEAD symref-target:${head}`);
  }
  return concat([packetLines(lines), FLUSH]);
}

/** What an annotated tag points to. */
export function peeledOf({ objects }: Repository, { name, id }: Ref): Oid | undefined {
  // Branches and logs can be very many, and are always commits.
  const peeled = /^(HEAD$|refs\/(heads|hub)\/)/.test(name) ? id : peel(objects, id);
  return peeled === id ? undefined : peeled;
}
