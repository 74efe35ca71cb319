import { formatDuration } from "../../src/duration.ts";
import * as pack from "../../src/git/pack/limits.ts";
import * as protocol from "../../src/git/protocol/limits.ts";
import * as harness from "../../src/harness/limits.ts";
import * as auth from "../../src/hub/auth/limits.ts";
import * as hub from "../../src/hub/limits.ts";
import { MAX_JSON_DEPTH } from "../../src/json.ts";
import * as point from "../../src/point/limits.ts";
import * as policy from "../../src/policy/limits.ts";
import * as provenance from "../../src/provenance/limits.ts";
import * as secrets from "../../src/secrets/limits.ts";
import * as gitRoutes from "../../src/server/git/limits.ts";
import * as server from "../../src/server/limits.ts";
import * as ssh from "../../src/ssh/limits.ts";
import * as served from "../../src/verbs/serve/limits.ts";
import * as wake from "../../src/wake/limits.ts";

const count = (value: number): string => value.toLocaleString("en");
const time = (milliseconds: number): string => formatDuration(milliseconds / 1000);

function size(bytes: number): string {
  const units = { GiB: 2 ** 30, MiB: 2 ** 20, MB: 1e6, KiB: 2 ** 10, bytes: 1 };
  const [name, unit] = Object.entries(units).find(([, unit]) => bytes % unit === 0)!;
  return `${count(bytes / unit)} ${name}`;
}

const REFUSED = "Refused";

const ROWS: readonly (readonly [what: string, limit: string, past?: string])[] = [
  ["A pack", `${size(pack.MAX_PACK_BYTES)}, and ${count(pack.MAX_PACK_OBJECTS)} objects`],
  [
    "What a pack inflates to",
    `${size(pack.INFLATION_ALLOWANCE)}, plus ${count(pack.MAX_INFLATION_RATIO)} times its size`,
  ],
  ["A file", `${size(pack.MAX_BLOB_BYTES)}; ${size(pack.MAX_DELTA_BYTES)} as a delta or its base`],
  ["A commit, tree or tag", size(pack.MAX_STRUCTURE_BYTES)],
  ["Deltas on deltas", count(pack.MAX_DELTA_DEPTH)],
  ["Parents of a commit", count(pack.MAX_PARENTS)],
  ["Folders within folders", count(pack.MAX_TREE_DEPTH)],
  ["Refs in a push", count(protocol.MAX_PUSH_REFS)],
  ["A ref's name", size(protocol.MAX_REF_NAME_BYTES)],
  ["A fetch request, or a push's commands", size(protocol.MAX_REQUEST_BYTES)],
  ["A git client's silence", time(gitRoutes.MAX_STALL_MS), "Cut off"],
  [
    "Requests without a member's credential",
    `${server.ANONYMOUS_REQUESTS_PER_SECOND} a second from one address`,
    "429",
  ],
  ["A JSON request", size(server.MAX_JSON_BODY_BYTES)],
  ["Nesting in JSON", count(MAX_JSON_DEPTH)],
  ["A credential's life", time(auth.MAX_CREDENTIAL_SECONDS * 1000)],
  ["A key file", size(ssh.MAX_KEY_BYTES)],
  ["A hub record", size(hub.MAX_PAYLOAD_BYTES)],
  [
    "Records in a session, task or pull request",
    `${count(hub.MAX_LOG_COMMITS)}, and ${size(hub.MAX_LOG_BYTES)}`,
  ],
  ["Records in the trust log", count(hub.MAX_TRUST_COMMITS)],
  ["A record's date, ahead of the clock", time(hub.MAX_CLOCK_SKEW_MS)],
  ["A transcript side object", size(hub.MAX_TRANSCRIPT_BYTES)],
  ["The memory", size(hub.MAX_MEMORY_BYTES), "The least observed lessons go"],
  ["The policy file", size(policy.MAX_POLICY_BYTES)],
  [
    "Patterns in rule packs",
    `${secrets.MAX_PACK_RULES}, of ${secrets.MAX_PATTERN_LENGTH} characters each`,
  ],
  [
    "The `.gitattributes` files that a merge reads",
    `${size(policy.MAX_ATTRIBUTE_BYTES)} a side, and ${count(policy.MAX_ATTRIBUTE_STEPS)} steps`,
    "A file that both sides changed is a conflict",
  ],
  [
    "A file that both sides of a merge changed",
    `${size(policy.MAX_MERGED_FILE_BYTES)}, and ${
      count(policy.MAX_MERGED_HUNKS)
    } changed places a side`,
    "Merge it with git",
  ],
  ["A line of a transcript", size(harness.MAX_LINE_BYTES)],
  ["A transcript that is one JSON document", size(harness.MAX_DOCUMENT_BYTES)],
  ["Nesting in a transcript's record", count(harness.MAX_RECORD_DEPTH), "Kept as text"],
  ["A Point's conversation", size(point.MAX_SESSION_BYTES), "Saved as a chain of Points"],
  ["Parents of a Point", count(point.MAX_POINT_PARENTS)],
  ["Commits in one `verify`", count(provenance.MAX_VERIFIED_COMMITS)],
  ["`wake.json`", size(wake.MAX_RULES_BYTES)],
  ["A woken program's kept output", size(wake.MAX_OUTPUT_BYTES), "Its end is kept"],
  ["Webhooks on a repository", count(served.MAX_WEBHOOKS)],
];

/** The table of limits, with the values that the code enforces. */
export function limitsPage(): string {
  return `# Limits

<!-- Written by \`deno task reference\`, from each folder's limits.ts. -->

A refusal names the limit that was passed, and nothing of the refused input is kept.

| What | Limit | Past it |
| --- | --- | --- |
${ROWS.map(([what, limit, past = REFUSED]) => `| ${what} | ${limit} | ${past} |`).join("\n")}
`;
}
