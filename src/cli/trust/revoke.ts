import * as z from "zod/mini";
import { misuse } from "../../errors.ts";
import { time } from "../../hub/log/fields.ts";
import { REVOCATION_REASONS } from "../../hub/trust/events.ts";
import type { Member } from "../../hub/trust/trust.ts";
import { revoke } from "../../verbs/trust/revoke.ts";
import { commentOf } from "../../verbs/trust/subject.ts";
import { choice, json, parsed, required, text, toggle, withDefault } from "../flags.ts";
import { hubCommand } from "../hub_flags.ts";
import { cosigned, quorumFlags } from "./keys.ts";

export default hubCommand({
  flags: {
    subject: required(text("FINGERPRINT", "The key to put out; its file will do too")),
    reason: withDefault(choice(REVOCATION_REASONS, "Why"), "left"),
    since: parsed("TIME", "When the compromise began (default: all it signed is void)", parseTime),
    withAdmitted: toggle("Also revoke the members whom a compromised key admitted"),
    ...quorumFlags,
    json,
  },
  details: "What the key signed earlier stands, unless the reason is `compromised`.",
  example: "waymark hub revoke project --subject claude.pub --reason rotated",
  async run({ workspace, flags, context, terminal }) {
    function withAdmitted(members: readonly Member[]): boolean {
      const lines = members.map(({ fingerprint, grants }) =>
        `  ${fingerprint}  ${commentOf(grants.at(-1)?.publicKey)}`
      );
      terminal.note(`This key admitted:\n${lines.join("\n")}`);
      return flags.withAdmitted || (terminal.confirm("Revoke them too?") ?? false);
    }

    const revoked = await revoke(workspace, { ...flags, ...cosigned(flags), withAdmitted });
    const lines = [revoked.subject, ...revoked.alsoRevoked]
      .map((key) => `Revoked ${key} (${flags.reason})`);
    terminal.show(revoked, flags.json, () => lines.join("\n"));
    if (revoked.stillAdmitted.length > 0) {
      context.warn("those it admitted are still members; run this again with --with-admitted");
    }
  },
});

/** With no zone, a time is UTC, as everything in the log is. */
function parseTime(word: string): Date {
  const read = z.iso.date().safeParse(word.split("T")[0]).success && time().safeParse(word);
  if (read && read.success) return new Date(read.data);
  throw misuse(`${JSON.stringify(word)} is not a time`, "give one like 2026-08-17T09:30:00Z");
}
