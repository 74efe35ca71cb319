import { disableHub } from "../../verbs/sync/enable.ts";
import { inReplica } from "../../verbs/sync/replica.ts";
import { command } from "../command.ts";
import { json, text } from "../flags.ts";
import { key } from "../hub_flags.ts";

export default command({
  args: "[URL]",
  flags: {
    remote: text("R", "The remote's name (default: the one that is enabled)"),
    as: text("NAME", "The bare replica's name (default: origin)"),
    root: text("DIR", "The folder that the bare replica is in"),
    key,
    json,
  },
  details: "Logs that came from the remote, and that it still holds, are removed. The identity,\n" +
    "its pin, the trust log, the rules and whatever was begun here or is unpushed all stay.",
  example: "waymark hub disable",
  async run({ args, flags, context, terminal }) {
    const location = { ...flags, remote: args.at(0) ?? flags.remote };
    const disabled = await inReplica(context, location, disableHub);
    terminal.show(
      disabled,
      flags.json,
      ({ url, removed }) =>
        `No longer syncing with ${url}; logs removed: ${removed.length}\n` +
        "Its identity stays pinned until `waymark hub forget`",
    );
  },
});
