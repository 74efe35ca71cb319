import { findRepositoryIfAny } from "../../git/discover.ts";
import { hubStatus, type RemoteStatus } from "../../verbs/sync/status.ts";
import { command } from "../command.ts";
import { json } from "../flags.ts";

export default command({
  args: "[URL]",
  flags: { json },
  details: "It asks nothing of the remote. URL may also be a remote's name.",
  example: "waymark hub status",
  run({ args, flags, context, terminal }) {
    using repo = findRepositoryIfAny(context.cwd, context.env);
    const statuses = hubStatus(context, repo, args.at(0));
    terminal.show(statuses, flags.json, () => statuses.map(describe).join("\n"));
  },
});

function describe({ url, repoId, remote, hub, sessions, unpushed }: RemoteStatus): string {
  const kind = `${hub ? "a hub" : "plain git"}${sessions ? ", with sessions" : ""}`;
  return [
    url,
    repoId ?? "no identity is pinned",
    remote === null ? "hub sync is not enabled here" : `syncing as ${remote} (${kind})`,
    ...unpushed.map((ref) => `not yet pushed: ${ref}`),
  ].join("\n  ");
}
