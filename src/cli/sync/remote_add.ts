import { readKeySource } from "../../ssh/key_source.ts";
import { addRemote } from "../../verbs/sync/remotes.ts";
import { command } from "../command.ts";
import { json, list, text, toggle } from "../flags.ts";
import { root, workspaceFor } from "../hub_flags.ts";

export default command({
  args: "[REPO] NAME URL",
  flags: {
    ref: list(
      text("PATTERN", "Send these refs, and not all tasks, pull requests, branches and tags"),
    ),
    sessions: toggle("Send sessions too"),
    points: toggle("Send Points too"),
    signingKey: text("FILE", "Keep a copy of this key to sign with (default: make a new one)"),
    root,
    json,
  },
  details: "It prints the remote's public key, which must be a member on the other hub.\n" +
    "The identity, the trust log and the rules are always sent.",
  example: "waymark remote add project mirror https://mirror.example.com/project > mirror.pub",
  async run(call) {
    const { flags, args, context, terminal } = call;
    using workspace = workspaceFor(call, 2);
    const [name, url] = args.slice(-2);
    const privateKey = flags.signingKey && readKeySource(flags.signingKey, context).text;
    const remote = await addRemote(workspace, { ...flags, name, url, refs: flags.ref, privateKey });
    terminal.show(remote, flags.json, ({ publicKey }) => publicKey);
    terminal.note(
      `${name} signs as ${remote.fingerprint}, which must be a member at ${remote.url}`,
    );
  },
});
