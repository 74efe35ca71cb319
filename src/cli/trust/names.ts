/** How keys, times and rules are shown to a person. */
import type { Trust } from "../../hub/trust/trust.ts";
import type { PolicyView } from "../../verbs/trust/policy.ts";
import { commentOf } from "../../verbs/trust/subject.ts";
import { dim } from "../style.ts";
import { oneLine, table } from "../table.ts";

/** Enough of a fingerprint to tell members apart, and to name one in a command. */
export function shortKey(fingerprint: string): string {
  return fingerprint.slice(0, "SHA256:".length + 8);
}

/** A key by its comment and the start of its fingerprint, since anyone can choose any comment. */
export function keyName(trust: Trust | null, fingerprint: string | null): string {
  if (fingerprint === null) return "nobody";
  const comment = commentOf(trust?.members.get(fingerprint)?.grants.at(-1)?.publicKey);
  return comment ? `${oneLine(comment, 32)} (${shortKey(fingerprint)})` : shortKey(fingerprint);
}

/** A time to the minute, in UTC. */
export function shortTime(at: string | null): string {
  return at?.slice(0, 16).replace("T", " ") ?? "";
}

/** The rules, one a line, under the names that the file gives them. */
export function describePolicy({ rules, commit, signer }: PolicyView): string {
  const rows = Object.entries(rules).map(([name, value]) => [
    dim(name),
    Array.isArray(value) ? value.join(", ") || "none" : JSON.stringify(value),
  ]);
  const origin = signer ? `Signed by ${signer}` : "Not signed by a holder of policy.write";
  return `${table(null, rows)}\n\n${commit ? origin : "No rules are set: these are the defaults"}`;
}
