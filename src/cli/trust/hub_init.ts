import { initHub } from "../../verbs/trust/init.ts";
import { count, json, withDefault } from "../flags.ts";
import { hubCommand } from "../hub_flags.ts";
import { cosigned, quorumFlags, rootKey } from "./keys.ts";

export default hubCommand({
  flags: {
    root: quorumFlags.root,
    key: quorumFlags.key,
    rootKey,
    threshold: withDefault(count("How many roots make a quorum"), "1"),
    json,
  },
  details: "The roots are the keys that sign, and any given with --root-key.\n" +
    "A lone root is also granted repo.admin. With several, a quorum makes the first grant.",
  example: "waymark hub init project --key ~/.ssh/hub\n" +
    "waymark hub init project --key one --key two --root-key three.pub --threshold 2",
  async run({ workspace, flags, context, terminal }) {
    const options = { ...cosigned(flags), rootKeys: flags.rootKey, threshold: flags.threshold };
    const identity = await initHub(workspace, options);
    const { repo, roots, threshold, admin } = identity;
    terminal.show(identity, flags.json, () =>
      [
        "Initialized the hub",
        `  ${repo}`,
        `  ${roots.length} root key(s), threshold ${threshold}`,
        admin
          ? `  ${admin} holds repo.admin`
          : `  no members yet: run \`waymark hub grant\` with --key for ${threshold} of the roots`,
      ].join("\n"));
    context.warn("back up the root keys: a quorum that is lost cannot be recovered");
  },
});
