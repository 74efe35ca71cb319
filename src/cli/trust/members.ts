import { oneLine } from "../../text.ts";
import { listMembers, type Members, type MemberView } from "../../verbs/trust/members.ts";
import { json } from "../flags.ts";
import { hubCommand, readFlags } from "../hub_flags.ts";
import { red, yellow } from "../style.ts";
import { table } from "../table.ts";

export default hubCommand({
  flags: { ...readFlags, json },
  example: "waymark hub members project",
  async run({ workspace, flags, terminal }) {
    const members = await listMembers(workspace);
    terminal.show(members, flags.json, terminal.interactive ? asTable : asLines);
    if (flags.json) return;
    for (const { commit, reason } of members.ignored) {
      terminal.note(`! ${commit} ignored: ${reason}`);
    }
  },
});

function heading({ repo, roots, threshold }: Members): string {
  return `${repo}\n  ${roots.length} root key(s), threshold ${threshold}`;
}

/** The lines that git+ prints, for the scripts that read them. */
function asLines(all: Members): string {
  const lines = all.members.map(({ fingerprint, capabilities, expiresAt, revoked }) => {
    if (revoked) return `  ${fingerprint}  revoked (${revoked.reason})`;
    return `  ${fingerprint}  ${capabilities}${expiresAt ? ` (expires ${expiresAt})` : ""}`;
  });
  return [heading(all), ...lines].join("\n");
}

function asTable(all: Members): string {
  const rows = all.members.map((member) => [
    oneLine(member.name, 32),
    member.fingerprint,
    standing(member),
    member.revoked ? "" : member.capabilities.join(", "),
  ]);
  return `${heading(all)}\n\n${table(["NAME", "KEY", "UNTIL", "HOLDS"], rows)}`;
}

function standing({ revoked, status, expiresAt }: MemberView): string {
  if (revoked) return red(`revoked (${revoked.reason})`);
  const day = expiresAt?.slice(0, 10) ?? "no expiry";
  return status === "expired" ? yellow(`expired ${day}`) : day;
}
