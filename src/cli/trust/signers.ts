import { allowedSigners, formatAllowedSigner } from "../../verbs/trust/signers.ts";
import { command } from "../command.ts";
import { json } from "../flags.ts";
import { readFlags, workspaceFor } from "../hub_flags.ts";

export default command({
  args: "[REPO]",
  flags: { ...readFlags, json },
  details: "A key is valid until its grant ended. A compromised one is left out.",
  example: "waymark hub signers > .git/allowed_signers\n" +
    "git config gpg.ssh.allowedSignersFile .git/allowed_signers",
  async run(call) {
    using workspace = workspaceFor(call);
    const signers = await allowedSigners(workspace);
    call.terminal.show(signers, call.flags.json, () => signers.map(formatAllowedSigner).join("\n"));
  },
});
