import { listRemotes, type RemoteView } from "../../verbs/sync/remotes.ts";
import { json } from "../flags.ts";
import { hubCommand, root, showEither } from "../hub_flags.ts";
import { table } from "../table.ts";

export default hubCommand({
  flags: { root, json },
  details: "The lag is the number of refs that a remote has yet to take.",
  example: "waymark remote list project",
  run({ workspace, flags, terminal }) {
    showEither(terminal, flags.json, listRemotes(workspace), describe);
  },
});

function describe(remotes: readonly RemoteView[]): string {
  if (remotes.length === 0) return "No standing remotes; `waymark remote add` makes one";
  return table(
    ["NAME", "URL", "LAG", "LAST IN STEP", "LAST ERROR"],
    remotes.map((
      { name, url, lag, syncedAt, lastError },
    ) => [name, url, String(lag), syncedAt ?? "never", lastError ?? ""]),
  );
}
