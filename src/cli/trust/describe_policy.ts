import type { PolicyView } from "../../verbs/trust/policy.ts";
import { dim } from "../style.ts";
import { table } from "../table.ts";

/** The rules, one a line, under the names that the file gives them. */
export function describePolicy({ rules, commit, signer }: PolicyView): string {
  const rows = Object.entries(rules).map(([name, value]) => [
    dim(name),
    Array.isArray(value) ? value.join(", ") || "none" : JSON.stringify(value),
  ]);
  const origin = signer ? `Signed by ${signer}` : "Not signed by a holder of policy.write";
  return `${table(null, rows)}\n\n${commit ? origin : "No rules are set: these are the defaults"}`;
}
