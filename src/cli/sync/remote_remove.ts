import { removeRemote } from "../../verbs/sync/remotes.ts";
import { command } from "../command.ts";
import { json } from "../flags.ts";
import { root, workspaceFor } from "../hub_flags.ts";

export default command({
  args: "[REPO] NAME",
  flags: { root, json },
  example: "waymark remote remove project mirror",
  run(call) {
    using workspace = workspaceFor(call, 1);
    call.terminal.show(
      removeRemote(workspace, call.args.at(-1)!),
      call.flags.json,
      ({ name, fingerprint }) =>
        `Removed ${name} and its key; \`waymark hub revoke --subject ${fingerprint}\` ends its grant`,
    );
  },
});
