import { changeRoots, showRoots } from "../../verbs/trust/roots.ts";
import { commentOf } from "../../verbs/trust/subject.ts";
import { count, json } from "../flags.ts";
import { hubCommand } from "../hub_flags.ts";
import { table } from "../table.ts";
import { cosigned, quorumFlags, rootKey } from "./keys.ts";

export default hubCommand({
  flags: { rootKey, threshold: count("How many roots make a quorum"), ...quorumFlags, json },
  details:
    "With --root-key or --threshold it changes them, which takes a quorum of the present roots.\n" +
    "--root-key names all the new roots: any that is left out stops being one.",
  example: "waymark hub roots project\n" +
    "waymark hub roots project --key one --root-key one.pub,two.pub,three.pub --threshold 2",
  async run({ workspace, flags, terminal }) {
    const { rootKey: rootKeys, threshold, json } = flags;
    const quorum = rootKeys.length > 0 || threshold !== undefined
      ? await changeRoots(workspace, { ...cosigned(flags), rootKeys, threshold })
      : await showRoots(workspace);
    terminal.show(quorum, json, ({ roots, threshold }) => {
      const rows = roots.map(({ fingerprint, publicKey }) => [fingerprint, commentOf(publicKey)]);
      return `${roots.length} root key(s), threshold ${threshold}\n${table(null, rows)}`;
    });
  },
});
