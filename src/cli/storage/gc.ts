import { type Footprint, gc, type GcResult } from "../../verbs/storage/gc.ts";
import { command } from "../command.ts";
import { duration, json, toggle } from "../flags.ts";
import { root, workspaceFor } from "../hub_flags.ts";

export default command({
  args: "[REPO]",
  flags: {
    root,
    auto: toggle("Do only what is needed, if anything is"),
    prune: duration("Remove objects that have been unreachable this long (default: 14d)"),
    json,
  },
  details: "It is safe beside a running server and beside git, and `serve` runs it when needed.\n" +
    "A short --prune can remove the objects of a write that is under way.\n" +
    "In a repository with a work tree or reflogs nothing is pruned; that is left to `git gc`.",
  example: "waymark gc my-repo --root /srv/hub",
  async run(call) {
    const { flags, terminal } = call;
    using workspace = workspaceFor(call);
    const result = await gc(workspace.hub, { auto: flags.auto, grace: flags.prune });
    terminal.show(result, flags.json, describe);
  },
});

function describe({ before, after, unreachable, pruned, swept }: GcResult): string {
  return [
    `before: ${describeFootprint(before)}`,
    `after:  ${describeFootprint(after)}`,
    ...unreachable + pruned > 0
      ? [`unreachable objects: ${unreachable} kept, ${pruned} pruned`]
      : [],
    ...swept > 0 ? [`half-written files removed: ${swept}`] : [],
  ].join("\n");
}

function describeFootprint({ bytes, packs, looseObjects }: Footprint): string {
  const size = bytes < 2 ** 20
    ? `${Math.ceil(bytes / 1024)} KiB`
    : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
  return `${size} in ${packs} pack(s) and ${looseObjects} loose object(s)`;
}
