import { allowedSigners, formatAllowedSigner } from "../../verbs/trust/signers.ts";
import { json } from "../flags.ts";
import { hubCommand, readFlags } from "../hub_flags.ts";

export default hubCommand({
  flags: { ...readFlags, json },
  details: "A key is valid until its grant ended. A compromised one is left out.",
  example: "waymark hub signers > .git/allowed_signers\n" +
    "git config gpg.ssh.allowedSignersFile .git/allowed_signers",
  async run({ workspace, flags, terminal }) {
    const signers = await allowedSigners(workspace);
    terminal.show(signers, flags.json, () => signers.map(formatAllowedSigner).join("\n"));
  },
});
