import { failure } from "../../errors.ts";
import { fsck, type FsckResult } from "../../verbs/storage/fsck.ts";
import { command } from "../command.ts";
import { json } from "../flags.ts";
import { root, workspaceFor } from "../hub_flags.ts";

export default command({
  args: "[REPO]",
  flags: { root, json },
  details: "It exits 1 if anything is damaged. A record that the fold sets aside is only noted.",
  example: "waymark fsck my-repo --root /srv/hub",
  async run(call) {
    using workspace = workspaceFor(call);
    const result = await fsck(workspace.hub);
    call.terminal.show(result, call.flags.json, describe);
    if (result.ok) return;
    throw failure(
      `the repository has ${result.problems.length} problem(s)`,
      "restore what is named from a backup, or fetch it from another replica",
    );
  },
});

function describe({ objects, logs, points, problems, notes }: FsckResult): string {
  return [
    ...problems.map(({ subject, message }) => `problem: ${subject}: ${message}`),
    ...notes.map(({ subject, message }) => `note: ${subject}: ${message}`),
    `checked ${objects} object(s), ${logs} log(s) and ${points} Point(s)`,
  ].join("\n");
}
